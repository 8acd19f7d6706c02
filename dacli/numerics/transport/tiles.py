"""Cut a matrix into bands of rows for the threads, and bands into tiles for the cache.

The cuts depend on the shape alone, so the number of threads never changes a sum.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from dacli.core.parallel import spans, thread_map

Result = TypeVar("Result")
Shape = tuple[int, ...]

CACHED_ENTRIES = 1 << 17
BAND_ENTRIES = 1 << 21
_TILE_ENTRIES = 1 << 20
_MOST_TILE_ROWS = 1024
"""Longer sums down a tile would lose too much in float32."""
_TALL_BAND_ROWS = 128
"""A matrix product of fewer rows is slow."""
_TALL_BAND_ENTRIES = 7 << 20
_LONG_ROW = 1024


def bands(shape: Shape, finer: int = 1) -> list[slice]:
    height, width = shape
    most = max(BAND_ENTRIES / finer / width, min(_TALL_BAND_ROWS, _TALL_BAND_ENTRIES / width))
    return even_spans(height, most)


def tiles(shape: Shape) -> list[slice]:
    return even_spans(shape[0], min(_TILE_ENTRIES / shape[1], _MOST_TILE_ROWS))


def cached_rows(shape: Shape) -> list[slice]:
    """Cut finely enough for several steps to work on one piece in the nearest large cache."""
    return spans(shape[0], min(max(CACHED_ENTRIES // shape[1], 4), _MOST_TILE_ROWS))


@contextmanager
def unbuffered() -> Iterator[None]:
    """Keep NumPy from copying a row's operand out to join rows that are long enough as they are."""
    with np.errstate():
        np.setbufsize(_LONG_ROW)
        yield


def map_tiles(work: Callable[[slice], Result], shape: Shape) -> list[Result]:
    """Return `work(rows)` for each tile, in order."""

    def on_band(band: slice) -> list[Result]:
        inner = tiles((band.stop - band.start, shape[1]))
        return [work(slice(band.start + rows.start, band.start + rows.stop)) for rows in inner]

    results = thread_map(on_band, even_spans(shape[0], BAND_ENTRIES / shape[1]))
    return [result for band in results for result in band]


def even_spans(count: int, most: float) -> list[slice]:
    """Cut into like pieces of about `most` or fewer: one, or a number that two threads share."""
    pieces = 1 if count <= most else 2 * math.ceil(count / (2 * most))
    return spans(count, -(-count // pieces))
