"""Stored samples as features: a table as it is, a picture as its pixels in [0, 1]."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows


def grey_range(pictures: Array) -> tuple[Array, Array]:
    """Return each picture's darkest level and the span up to its brightest, both (n, 1, 1).

    A blank picture gets the span 1, which scales it to zeros.
    """
    darkest = pictures.min(axis=(1, 2), keepdims=True).astype(float)
    span = pictures.max(axis=(1, 2), keepdims=True) - darkest
    return darkest, np.where(span > 0, span, 1.0)


def unit_pictures(pictures: Array) -> Array:
    """Stretch each picture (n, height, width) from its darkest to its brightest onto [0, 1]."""
    darkest, span = grey_range(pictures)
    return ((pictures - darkest) / span).astype(np.float32)


def plain_rows(samples: Array) -> Rows:
    """Return a table's own columns, or the pixels of pictures."""
    if samples.ndim == 2:
        return Rows.of(samples)
    return Rows(
        lambda index: unit_pictures(samples[index]).reshape(len(index), -1),
        len(samples),
        (1, *samples.shape[1:]),
        np.float32,
    )
