"""One picture at its own size, in 8-bit RGB."""

from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.ingest.decoding import decode

_USUAL_WHITES = (1, 255, 65535)
# 12-bit scans in 16-bit files use a sixteenth of the scale, and would come out nearly black.
_LEAST_SHARE_OF_SCALE = 1 / 8


def read_colour(file: BinaryIO, path: Path) -> Image.Image:
    image = decode(file, path, "RGB")
    return array_colour(np.asarray(image)) if image.mode == "F" else image


def array_colour(pixels: Array) -> Image.Image:
    """Return the same for an array of shape (height, width) or (height, width, 3)."""
    eight_bit = pixels if pixels.dtype == np.uint8 else _eight_bit(pixels.astype(float))
    return Image.fromarray(eight_bit).convert("RGB")


def _eight_bit(levels: Array) -> Array:
    """Keep levels that fill one of the usual scales, and stretch all others."""
    darkest, brightest = levels.min(), levels.max()
    span = brightest - darkest
    for white in _USUAL_WHITES:
        if darkest >= 0 and brightest <= white and not 0 < span < white * _LEAST_SHARE_OF_SCALE:
            darkest, span = 0, white
            break
    return np.rint((levels - darkest) * (255 / (span or 1))).astype(np.uint8)
