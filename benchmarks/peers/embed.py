"""Pictures to features as one would script it: embed.py MODEL PICTURES OUTPUT."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

name, folder, output = sys.argv[1:]
files = sorted(Path(folder).glob("*/*/*"))

if name == "hog":
    from skimage.feature import hog

    def features(pictures):
        small = [np.asarray(p.resize((128, 128), Image.Resampling.BILINEAR)) for p in pictures]
        return [hog(pixels, 9, (16, 16), (2, 2), channel_axis=-1) for pixels in small]

else:
    import torch

    from dacli.features.embedding.torchvision_import import import_torchvision

    import_torchvision()
    torch.set_grad_enabled(False)
    if name.startswith("timm/"):
        import timm

        model = timm.create_model(f"hf-hub:{name}", pretrained=True, num_classes=0).eval()
        transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))

        def features(pictures):
            return model(torch.stack([transform(picture) for picture in pictures]))

    else:
        from transformers import AutoImageProcessor, AutoModel

        model = AutoModel.from_pretrained(name)
        processor = AutoImageProcessor.from_pretrained(name, backend="pil")

        def features(pictures):
            return (
                model(**processor(pictures, return_tensors="pt")).pooler_output.flatten(1).clone()
            )


batches = (files[start : start + 32] for start in range(0, len(files), 32))
rows = [features([Image.open(file).convert("RGB") for file in batch]) for batch in batches]
np.save(output, np.concatenate(rows))
