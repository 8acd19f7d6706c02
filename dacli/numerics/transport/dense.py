"""A kernel with all its entries, kept within the range of float32."""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import iadd

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_stream
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import (
    CACHED_ENTRIES,
    Result,
    bands,
    cached_rows,
    tiles,
    unbuffered,
)

Combine = Callable[[Array, Array], Array]

ROW_TOP = 35.0
"""The logarithm of every row's largest entry."""

_FLOORS = {np.dtype(np.float32): -85.0, np.dtype(np.float64): -120.0}
"""Entries are raised to this logarithm, because subnormal numbers are slow."""
_LIFT = 2.0**28
"""Keeps small multiples of the least column scaling clear of float32's subnormal numbers."""
_SPARE_FACTOR = 4
"""How many times its even share of the largest entries a tile may offer."""


class DenseEntries:
    """exp((gain + potentials[j]) / eps), each row scaled to the same maximum.

    Entries that are not kept are computed again, to the same bits, whenever they are used.
    """

    left_out = 0.0

    def __init__(self, gains: Gains, eps: float, potentials: Array, *, kept: bool = True) -> None:
        self.dtype = self._tile_type = gains.dtype
        self.shape = gains.shape
        self.favourites = np.empty(self.shape[0], np.intp)
        self._tops, self._eps = np.empty(self.shape[0]), eps
        self._read = gains.shifted(1 / eps, potentials / eps)
        self._bands = gains.bands
        self._kept: Array | None = None
        if kept:
            gains.require(self.shape[0] * self.shape[1])
            matrix = self._kept = np.empty(self.shape, self.dtype)
            list(thread_stream(lambda rows: self._compute(rows, matrix[rows]), self._bands))

    @property
    def tops(self) -> Array:
        """Each row's largest gain + potential."""
        return self._eps * self._tops

    def release(self) -> None:
        """Give up the memory of the entries."""
        self._kept = None

    def sweep(self, columns: Array, weights: Array, combine: Combine) -> tuple[Array, Array]:
        """Return s = K columns and K' combine(weights, s), in the precision of `columns`.

        Each tile is used twice while it is in the cache.
        """
        row_sums = np.empty(self.shape[0])

        def sweep_band(place: slice, band: Array) -> Array:
            column_sums = np.zeros(len(columns))
            for rows in (tiles if band.dtype == columns.dtype else cached_rows)(band.shape):
                tile = band[rows].astype(columns.dtype, copy=False)
                sums = row_sums[place][rows] = np.dot(tile, columns)
                column_sums += np.dot(combine(weights[place][rows], sums).astype(tile.dtype), tile)
            return column_sums

        return row_sums, self._added_up(sweep_band)

    def row_sums(self, values: Array) -> Array:
        """Return K values, in the kernel's precision, for values no larger than its columns."""
        lifted = (values * _LIFT).astype(self._tile_type)
        sums = np.concatenate(list(self._on_bands(lambda _, band: band @ lifted)))
        return sums.astype(np.float64) / _LIFT

    def column_sums(self, values: Array) -> Array:
        """Return K' values, in float64."""

        def add_band(rows: slice, band: Array) -> Array:
            sums, weights = np.empty((values.shape[1], band.shape[1])), values[rows].T.copy()
            for panel in spans(band.shape[1], CACHED_ENTRIES // 2 // len(band)):
                entries = band[:, panel].astype(np.float64, copy=False)
                np.matmul(weights, entries, out=sums[:, panel])
            return sums

        return self._added_up(add_band).T

    def logged(self, columns: Array) -> Array:
        """Return (K * (log K - ROW_TOP)) columns."""

        def depths(_: slice, tile: Array) -> Array:
            logs = np.log(tile)
            logs -= ROW_TOP
            return logs

        return self.weighted(columns, depths)

    def weighted(self, columns: Array, weights: Callable[[slice, Array], Array]) -> Array:
        """Return (K * W) columns, where `weights` gives W for some rows and their entries."""
        factors = columns.astype(self._tile_type)

        def add_band(place: slice, band: Array) -> Array:
            sums = np.empty(len(band))
            for rows in cached_rows(band.shape):
                among_all = slice(place.start + rows.start, place.start + rows.stop)
                sums[rows] = np.dot(weights(among_all, band[rows]) * band[rows], factors)
            return sums

        return np.concatenate(list(self._on_bands(add_band)))

    def candidates(self, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
        """Return rows, columns and values of K that cover about the `count` largest, if scaled."""
        height, width = self.shape

        def largest(place: slice, band: Array) -> tuple[Array, Array]:
            scaled = rows[place, None] * band
            scaled *= columns
            surplus = band.size - _SPARE_FACTOR * count * len(band) // height - 1
            least = np.partition(scaled, surplus, axis=None)[surplus] if surplus >= 0 else 0
            places = np.flatnonzero(scaled > least)
            return places + place.start * width, band.take(places)

        places, values = map(np.concatenate, zip(*self._on_bands(largest), strict=True))
        return *np.divmod(places, width), values

    def to_array(self) -> Array:
        matrix = np.empty(self.shape)
        list(self._on_bands(lambda rows, band: np.copyto(matrix[rows], band)))
        return matrix

    @unbuffered()
    def _compute(self, rows: slice, out: Array | None = None) -> Array:
        band, self.favourites[rows], tops = self._read(rows, out)
        self._tops[rows] = tops[:, 0]
        for few in cached_rows(band.shape):
            tile = band[few]
            tile -= tops[few] - ROW_TOP
            tile.clip(_FLOORS[tile.dtype], ROW_TOP, out=tile)
            self._exponentiate(rows.start + few.start, tile)
        return band

    def _exponentiate(self, first_row: int, tile: Array) -> None:
        np.exp(tile, out=tile)

    def _on_bands(self, work: Callable[[slice, Array], Result]) -> Iterator[Result]:
        """Yield `work(rows, their entries)` for all bands, in order."""

        def on_band(rows: slice) -> Result:
            return work(rows, self._compute(rows) if self._kept is None else self._kept[rows])

        return thread_stream(on_band, self._bands if self._kept is None else bands(self.shape))

    def _added_up(self, work: Callable[[slice, Array], Array]) -> Array:
        return reduce(iadd, self._on_bands(work))
