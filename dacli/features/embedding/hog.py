"""Histograms of oriented gradients (Dalal and Triggs, 2005), with the values of scikit-image."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from dacli.core.arrays import Array

_SIDE, _CELL, _ORIENTATIONS = 128, 16, 9
_CELLS = _SIDE // _CELL
_STEEPEST = 255
_CLIP, _EPSILON = 0.2, 1e-5


class Hog:
    device = "cpu"
    batch_size = 16

    def __init__(self) -> None:
        # In 8-bit pictures there are few enough gradients to look their orientation and size up.
        slopes = np.arange(-_STEEPEST, _STEEPEST + 1, dtype=float)
        degrees = np.rad2deg(np.arctan2(slopes[:, None], slopes))
        bins = np.floor(degrees * (_ORIENTATIONS / 180)).astype(np.int8) % _ORIENTATIONS
        self._bins = bins.ravel()
        # As in scikit-image, the rounding of `hypot` decides between equally steep colours.
        self._sizes = np.hypot(slopes[:, None], slopes).ravel()
        cell = np.arange(_SIDE) // _CELL
        self._first_bins = (cell[:, None] * _CELLS + cell) * _ORIENTATIONS

    def prepare(self, picture: Image.Image) -> Array:
        return np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))

    def vectors(self, prepared: Sequence[Array]) -> Array:
        cells = np.stack([self._histograms(pixels) for pixels in prepared])
        first, second = slice(None, -1), slice(1, None)
        corners = [cells[:, down, right] for down in (first, second) for right in (first, second)]
        blocks = _unit_length(np.concatenate(corners, axis=-1))
        return _unit_length(blocks.clip(max=_CLIP)).reshape(len(cells), -1).astype(np.float32)

    def _histograms(self, pixels: Array) -> Array:
        """Return (cells, cells, orientations). Each pixel counts with its steepest colour."""
        levels = np.moveaxis(pixels, -1, 0).astype(np.int32, order="C")
        down, right = np.zeros((2, *levels.shape), np.int32)
        np.subtract(levels[:, 2:], levels[:, :-2], out=down[:, 1:-1])
        np.subtract(levels[:, :, 2:], levels[:, :, :-2], out=right[:, :, 1:-1])
        places = down * (2 * _STEEPEST + 1) + right + len(self._bins) // 2
        sizes = self._sizes.take(places)
        steepest = sizes.max(axis=0)
        place = places[2]
        for colour in (1, 0):
            place += (places[colour] - place) * (sizes[colour] == steepest)
        bins = self._bins.take(place) + self._first_bins
        sums = np.bincount(bins.ravel(), steepest.ravel(), _CELLS**2 * _ORIENTATIONS)
        return sums.reshape(_CELLS, _CELLS, -1) / _CELL**2


def _unit_length(blocks: Array) -> Array:
    return blocks / np.sqrt((blocks**2).sum(axis=-1, keepdims=True) + _EPSILON**2)
