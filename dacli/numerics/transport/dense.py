"""A kernel with all its entries, kept within the range of float32."""

import math
from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import even_count, map_bands, map_tiles

Combine = Callable[[Array, Array], Array]

ROW_TOP = 35.0
"""The logarithm of every row's largest entry."""

_FLOORS = {np.dtype(np.float32): -85.0, np.dtype(np.float64): -120.0}
"""Entries are raised to this logarithm, because subnormal numbers are slow."""
_CACHED_ENTRIES = 1 << 17
_PANEL_COLUMNS = 1024
_SPARE_FACTOR = 4
"""How many times its even share of the largest entries a tile may offer."""


class DenseEntries:
    """exp((gain + potentials[j]) / eps), each row scaled to the same maximum."""

    left_out = 0.0

    def __init__(self, gains: Gains, eps: float, potentials: Array) -> None:
        self.dtype, self.shape = gains.dtype, gains.shape
        gains.require(math.prod(self.shape))
        self._matrix = np.empty(self.shape, self.dtype)
        read = gains.shifted(1 / eps, potentials / eps)

        def fill(rows: slice) -> Array:
            tile, favourites, tops = read(rows, self._matrix[rows])
            tile -= tops - ROW_TOP
            np.exp(tile.clip(_FLOORS[self.dtype], ROW_TOP, out=tile), out=tile)
            return favourites

        self.favourites = np.concatenate(map_tiles(fill, self.shape))

    def sweep(self, columns: Array, weights: Array, combine: Combine) -> tuple[Array, Array]:
        """Return s = K columns and K' combine(weights, s), in the precision of `columns`.

        Each tile is used twice while it is in the cache.
        """
        row_sums = np.empty(self.shape[0])

        def sweep_band(tiles: list[slice]) -> Array:
            column_sums = np.zeros(len(columns))
            for rows in tiles:
                tile = self._matrix[rows].astype(columns.dtype, copy=False)
                sums = row_sums[rows] = np.dot(tile, columns)
                column_sums += np.dot(combine(weights[rows], sums).astype(tile.dtype), tile)
            return column_sums

        return row_sums, np.sum(map_bands(sweep_band, self.shape), axis=0)

    def column_sums(self, values: Array) -> Array:
        """Return K' values, in float64."""
        height, width = self.shape

        def add_panel(columns: slice) -> Array:
            panel = self._matrix[:, columns]
            total = np.zeros((values.shape[1], panel.shape[1]))
            for rows in spans(height, _CACHED_ENTRIES // panel.shape[1]):
                total += values[rows].T @ panel[rows].astype(np.float64, copy=False)
            return total

        panels = spans(width, -(-width // even_count(width, _PANEL_COLUMNS)))
        return np.hstack(thread_map(add_panel, panels)).T

    def gained(self, gains: Gains, columns: Array) -> Array:
        """Return (K * gains) columns."""
        columns = columns.astype(gains.dtype)

        def add_tile(rows: slice) -> Array:
            return np.dot(gains.rows(rows) * self._matrix[rows], columns)

        return np.concatenate(map_tiles(add_tile, self.shape))

    def candidates(self, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
        """Return rows, columns and values of K that cover about the `count` largest, if scaled."""
        height, width = self.shape

        def largest(band: slice) -> Array:
            tile = rows[band, None] * self._matrix[band]
            tile *= columns
            surplus = tile.size - _SPARE_FACTOR * count * len(tile) // height - 1
            least = np.partition(tile, surplus, axis=None)[surplus] if surplus >= 0 else 0
            return np.flatnonzero(tile > least) + band.start * width

        places = np.concatenate(map_tiles(largest, self.shape))
        return *np.divmod(places, width), self._matrix.ravel()[places]

    def to_array(self) -> Array:
        return self._matrix.astype(np.float64)
