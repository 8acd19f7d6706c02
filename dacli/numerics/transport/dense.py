"""A kernel with all its entries, kept within the range of float32."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import job_count, spans, thread_map, use_jobs
from dacli.numerics.transport.gains import Gains, TileReader
from dacli.numerics.transport.tiles import Result, even_count, map_bands, map_tiles

Combine = Callable[[Array, Array], Array]

ROW_TOP = 35.0
"""The logarithm of every row's largest entry."""

_FLOORS = {np.dtype(np.float32): -85.0, np.dtype(np.float64): -120.0}
"""Entries are raised to this logarithm, because subnormal numbers are slow."""
_LIFT = 2.0**28
"""Keeps small multiples of the least column scaling clear of float32's subnormal numbers."""
_CACHED_ENTRIES = 1 << 17
_PANEL_COLUMNS = 1024
_MOST_UNSHARED_SWEEP = 1 << 22
"""Up to this many entries, starting threads takes longer than the sweep."""
_STRIP_ENTRIES = 1 << 24
_BLOCK_COLUMNS = 4096
"""Products take tiles as tall as those of a matrix this wide; flatter ones are slow."""
_SPARE_FACTOR = 4
"""How many times its even share of the largest entries a tile may offer."""


class DenseEntries:
    """exp((gain + potentials[j]) / eps), each row scaled to the same maximum.

    It keeps as many rows as the gains leave room for. The others are computed again, to the same
    bits, whenever they are used.
    """

    left_out = 0.0

    def __init__(self, gains: Gains, eps: float, potentials: Array) -> None:
        self.dtype, self.shape = gains.dtype, gains.shape
        height, width = self.shape
        kept = min(gains.spare_entries // width, height)
        gains.require(kept * width)
        self._block_width = min(width, _BLOCK_COLUMNS)
        self._kept = np.empty((kept, width), self.dtype)
        self._later = [
            slice(kept + rows.start, kept + rows.stop)
            for rows in spans(height - kept, _STRIP_ENTRIES // width)
        ]
        self.favourites = np.empty(height, np.intp)
        self._tops, self._eps = np.empty(height), eps
        self._read: TileReader | None = gains.shifted(1 / eps, potentials / eps)
        self._fill(0, self._kept)
        for _ in self._strips():  # Finds the favourites of the other rows.
            pass
        if not self._later:
            self._read = None  # It would keep the gains in memory for as long as the plan.

    @property
    def tops(self) -> Array:
        """Each row's largest gain + potential."""
        return self._eps * self._tops

    def sweep(self, columns: Array, weights: Array, combine: Combine) -> tuple[Array, Array]:
        """Return s = K columns and K' combine(weights, s), in the precision of `columns`.

        Each tile is used twice while it is in the cache.
        """
        row_sums = np.empty(self.shape[0])

        def sweep_band(place: slice, strip: Array, tiles: list[slice]) -> Array:
            column_sums = np.zeros(len(columns))
            for rows in tiles:
                tile = strip[rows].astype(columns.dtype, copy=False)
                sums = row_sums[place][rows] = np.dot(tile, columns)
                column_sums += np.dot(combine(weights[place][rows], sums).astype(tile.dtype), tile)
            return column_sums

        column_sums = np.zeros(len(columns))
        for place, strip in self._strips():
            with use_jobs(job_count() if strip.size > _MOST_UNSHARED_SWEEP else 1):
                for band in map_bands(partial(sweep_band, place, strip), strip.shape):
                    column_sums += band
        return row_sums, column_sums

    def row_sums(self, values: Array) -> Array:
        """Return K values, in the kernel's precision, for values no larger than its columns."""
        lifted = (values * _LIFT).astype(self.dtype)
        sums = self._add_blocks(lambda _, columns, block: block @ lifted[columns])
        return sums.astype(np.float64) / _LIFT

    def column_sums(self, values: Array) -> Array:
        """Return K' values, in float64."""
        width = self.shape[1]
        total = np.zeros((values.shape[1], width))

        def add_panel(place: slice, strip: Array, columns: slice) -> None:
            panel, sums = strip[:, columns], total[:, columns]
            for rows in spans(len(panel), _CACHED_ENTRIES // panel.shape[1]):
                sums += values[place][rows].T @ panel[rows].astype(np.float64, copy=False)

        panels = spans(width, -(-width // even_count(width, _PANEL_COLUMNS)))
        for place, strip in self._strips():
            thread_map(partial(add_panel, place, strip), panels)
        return total.T

    def gained(self, gains: Gains, columns: Array) -> Array:
        """Return (K * gains) columns."""
        factors = columns.astype(gains.dtype)
        return self._add_blocks(
            lambda rows, columns, block: np.dot(gains.rows(rows, columns) * block, factors[columns])
        )

    def candidates(self, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
        """Return rows, columns and values of K that cover about the `count` largest, if scaled."""
        height, width = self.shape

        def largest(band: slice, entries: Array) -> tuple[Array, Array]:
            tile = rows[band, None] * entries
            tile *= columns
            surplus = tile.size - _SPARE_FACTOR * count * len(tile) // height - 1
            least = np.partition(tile, surplus, axis=None)[surplus] if surplus >= 0 else 0
            places = np.flatnonzero(tile > least)
            return places + band.start * width, entries.take(places)

        places, values = map(np.concatenate, zip(*self._map_tiles(largest, width), strict=True))
        return *np.divmod(places, width), values

    def to_array(self) -> Array:
        matrix = np.empty(self.shape)
        for place, strip in self._strips():
            matrix[place] = strip
        return matrix

    def _fill(self, start: int, strip: Array) -> Array:
        """Write the rows from `start` on into `strip`, and return it."""

        def fill(rows: slice) -> None:
            assert self._read
            place = slice(start + rows.start, start + rows.stop)
            tile, self.favourites[place], tops = self._read(place, strip[rows])
            self._tops[place] = tops[:, 0]
            tile -= tops - ROW_TOP
            np.exp(tile.clip(_FLOORS[self.dtype], ROW_TOP, out=tile), out=tile)

        map_tiles(fill, (len(strip), self._block_width))
        return strip

    def _strips(self) -> Iterator[tuple[slice, Array]]:
        """Yield runs of rows and their entries, which last until the next are asked for."""
        yield slice(0, len(self._kept)), self._kept
        if self._later:
            first = self._later[0]
            room = np.empty((first.stop - first.start, self.shape[1]), self.dtype)
            for place in self._later:
                yield place, self._fill(place.start, room[: place.stop - place.start])

    def _add_blocks(self, work: Callable[[slice, slice, Array], Array]) -> Array:
        """Return `work(rows, columns, their entries)`, added up along the rows."""
        blocks = spans(self.shape[1], self._block_width)

        def add_up(rows: slice, tile: Array) -> Array:
            return reduce(np.add, (work(rows, columns, tile[:, columns]) for columns in blocks))

        return np.concatenate(self._map_tiles(add_up, self._block_width))

    def _map_tiles(self, work: Callable[[slice, Array], Result], width: int) -> list[Result]:
        """Return `work(rows, their entries)` for the tiles of a matrix of `width`, in order."""

        def on_tile(start: int, strip: Array, rows: slice) -> Result:
            return work(slice(start + rows.start, start + rows.stop), strip[rows])

        return [
            result
            for place, strip in self._strips()
            for result in map_tiles(partial(on_tile, place.start, strip), (len(strip), width))
        ]
