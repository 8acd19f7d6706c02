"""Fewer columns with about the same distances."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.core.rows import Rows


def sketched(rows: Rows, width: int, seed: int) -> Array:
    """Add the columns up into `width`, with random signs (Charikar et al. 2002), in one pass."""
    if rows.width <= width:
        return rows.dense()
    signs = np.random.default_rng(seed).choice([-1, 1], rows.width).astype(rows.dtype)

    def fold(chunk: Array) -> Array:
        total = np.zeros((len(chunk), width), rows.dtype)
        for columns in spans(rows.width, width):
            total[:, : columns.stop - columns.start] += chunk[:, columns] * signs[columns]
        return total

    return rows.apply(fold, "Reducing the features")
