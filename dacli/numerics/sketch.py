"""Fewer columns with about the same distances."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.core.rows import Rows


def sketched(rows: Rows, width: int, seed: int) -> Array:
    """Return the `sketch` as a matrix, in one pass."""
    return sketch(rows, width, seed).dense()


def sketch(rows: Rows, width: int, seed: int) -> Rows:
    """Add the columns up into at most `width`, with random signs (Charikar et al. 2002)."""
    if rows.width <= width:
        return rows
    signs = np.random.default_rng(seed).choice([-1, 1], rows.width).astype(rows.dtype)

    def fold(chunk: Array) -> Array:
        total = np.zeros((len(chunk), width), rows.dtype)
        for columns in spans(rows.width, width):
            total[:, : columns.stop - columns.start] += chunk[:, columns] * signs[columns]
        return total

    # The wide rows are read in chunks of their own size, however many narrow ones are asked for.
    return Rows(lambda index: rows.take(index).apply(fold), len(rows), (width,), rows.dtype)
