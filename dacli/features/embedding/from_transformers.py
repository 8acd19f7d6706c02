"""A network that transformers saved."""

import torch
import transformers
from PIL.Image import Image
from torch import Tensor

from dacli.core.errors import InputError, listing
from dacli.features.embedding.model_folder import ModelFolder

_ONLY_DATA = {"local_files_only": True, "trust_remote_code": False}


class TransformersNetwork:
    def __init__(self, folder: ModelFolder) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        config = transformers.AutoConfig.from_pretrained(folder.path, **_ONLY_DATA)
        # The configuration could name other weights than those that were checked, even a pickle.
        config.transformers_weights = None
        if hasattr(config, "mask_ratio"):
            # A masked autoencoder would hide random patches.
            config.mask_ratio = 0.0
        has_decoder = isinstance(config, transformers.VisionEncoderDecoderConfig)
        loader = transformers.VisionEncoderDecoderModel if has_decoder else transformers.AutoModel
        whole, report = loader.from_pretrained(
            folder.path,
            config=config,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
            **_ONLY_DATA,
        )
        self.module = whole.encoder if has_decoder else getattr(whole, "vision_model", whole)

        # What a file lacks is filled with random numbers. Classifiers are saved without a pooler.
        missing = sorted(report["missing_keys"])
        self._has_pooler = not any("pooler" in name for name in missing)
        if lacking := [name for name in missing if "pooler" not in name]:
            raise InputError(
                f"{folder.name} lacks the weights {listing(lacking, 3)}; save or copy it again"
            )
        self._has_class_token = any("cls_token" in name for name in self.module.state_dict())
        self._processor = transformers.AutoImageProcessor.from_pretrained(
            folder.path, backend="pil", **_ONLY_DATA
        )

    def inputs(self, picture: Image) -> Tensor:
        return self._processor(picture, return_tensors="pt")["pixel_values"][0]

    def features(self, batch: Tensor) -> Tensor:
        """Return the model's own summary, else its class token, else its mean over the picture."""
        output = self.module(pixel_values=batch)
        if self._has_pooler and output.get("pooler_output") is not None:
            return output.pooler_output.flatten(1)
        states = output.get("encoder_last_hidden_state", output.last_hidden_state)
        if states.ndim == 4:
            return states.mean((2, 3))
        return states[:, 0] if self._has_class_token else states.mean(1)
