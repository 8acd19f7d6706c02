"""Cut a matrix into bands of rows for the threads, and bands into tiles for the cache.

The cuts depend on the shape alone, so the number of threads never changes a sum.
"""

import math
from collections.abc import Callable
from typing import TypeVar

from dacli.core.parallel import spans, thread_map

Result = TypeVar("Result")

_TILE_ENTRIES = 1 << 20
_MOST_TILE_ROWS = 1024
"""Longer sums down a tile would lose too much in float32."""
BAND_ENTRIES = 1 << 21


def map_bands(work: Callable[[list[slice]], Result], shape: tuple[int, int]) -> list[Result]:
    """Return `work(tiles)` for each band, in order."""
    height, width = shape
    band_count = even_count(height * width, BAND_ENTRIES)
    tile_height = min(_TILE_ENTRIES / width, _MOST_TILE_ROWS)
    tiles_per_band = math.ceil(height / (band_count * tile_height))
    tiles = spans(height, math.ceil(height / (band_count * tiles_per_band)))
    return thread_map(work, [tiles[band] for band in spans(len(tiles), tiles_per_band)])


def map_tiles(work: Callable[[slice], Result], shape: tuple[int, int]) -> list[Result]:
    """Return `work(rows)` for each tile, in order."""
    bands = map_bands(lambda tiles: [work(rows) for rows in tiles], shape)
    return [result for band in bands for result in band]


def even_count(amount: float, most: float) -> int:
    """Return how many pieces of at most `most` to cut: one, or a number that two threads share."""
    return 1 if amount <= most else 2 * math.ceil(amount / (2 * most))
