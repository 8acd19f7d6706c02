"""Pictures to accuracy as one would script it with Pillow and NumPy: pictures.py SOURCE TARGET."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

AROUND = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))


def patterns(path):
    picture = Image.open(path).convert("L").resize((128, 84), Image.Resampling.BILINEAR)
    grey = np.asarray(picture, np.float32)
    grey = (grey - grey.min()) / (np.ptp(grey) or 1)
    return np.abs(np.stack([grey[i : i + 82, j : j + 126] for i, j in AROUND]) - grey[1:-1, 1:-1])


source, target = map(Path, sys.argv[1:])
folders = sorted(source.iterdir())
templates = np.stack([np.mean([patterns(file) for file in f.iterdir()], axis=0) for f in folders])
intensity = templates.sum(axis=(1, 2, 3), keepdims=True)
templates *= intensity.mean() / intensity
right = [
    folders[np.abs(templates - patterns(file)).sum(axis=(1, 2, 3)).argmin()].name
    == file.parent.name
    for file in target.glob("*/*")
]
print(100 * np.mean(right))
