"""Histograms of oriented gradients (Dalal and Triggs, 2005), by scikit-image."""

from collections.abc import Sequence

import numpy as np
from PIL import Image
from skimage.feature import hog

from dacli.core.arrays import Array

_SIZE = (128, 128)
_SETTINGS = {"orientations": 9, "pixels_per_cell": (16, 16), "cells_per_block": (2, 2)}


class Hog:
    device = "cpu"
    batch_size = 16

    def prepare(self, picture: Image.Image) -> Array:
        return np.asarray(picture.resize(_SIZE, Image.Resampling.BILINEAR), np.float32)

    def vectors(self, prepared: Sequence[Array]) -> Array:
        return np.stack([hog(pixels, channel_axis=-1, **_SETTINGS) for pixels in prepared])
