"""A kernel without its negligible entries, with the methods of the dense one."""

import math

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.dense import ROW_TOP, Combine
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import map_tiles

LEAST_ENTRIES = 5_000_000
"""A smaller kernel is swept whole in less time than it takes to load SciPy."""

_GREATEST_DENSITY = 0.1
_SAMPLE_ROWS = 32


def is_sparse(gains: Gains, eps: float, potentials: Array, depth: float) -> bool:
    """Judge from a few rows whether leaving out entries below e^-depth of the top would pay."""
    if math.prod(gains.shape) < LEAST_ENTRIES:
        return False
    rows = slice(None, None, max(gains.shape[0] // _SAMPLE_ROWS, 1))
    tile, _, tops = gains.shifted(rows, 1, potentials)
    return bool(np.mean(tile >= tops - eps * depth) < _GREATEST_DENSITY)


class SparseEntries:
    """The entries of the dense kernel that are within e^-depth of their row's largest."""

    dtype = np.dtype(np.float64)

    def __init__(self, gains: Gains, eps: float, potentials: Array, depth: float) -> None:
        from scipy.sparse import csr_array

        self.shape = height, width = gains.shape
        self.left_out = math.exp(ROW_TOP - depth)
        """A bound on every entry that is missing."""
        gains.store()
        shifts = potentials.astype(gains.dtype)

        def select(rows: slice) -> tuple[Array, ...]:
            tile, favourites, tops = gains.shifted(rows, 1, shifts)
            places = np.flatnonzero(tile >= tops - eps * depth)
            starts = np.arange(len(tile) + 1) * width
            counts = np.diff(places.searchsorted(starts))
            entries = np.exp((tile.take(places) - tops.repeat(counts)) / eps + ROW_TOP)
            return (
                favourites,
                counts,
                (places - starts[:-1].repeat(counts)).astype(np.int32),
                entries,
            )

        favourites, counts, columns, entries = zip(*map_tiles(select, self.shape), strict=True)
        self.favourites = np.concatenate(favourites)
        starts = np.zeros(height + 1, np.int32 if height * width < 2**31 else np.int64)
        np.cumsum(np.concatenate(counts), out=starts[1:])
        parts = np.concatenate(entries, dtype=self.dtype), np.concatenate(columns), starts
        self._matrix = csr_array(parts, self.shape)
        self._transpose = self._matrix.T

    def sweep(self, columns: Array, weights: Array, combine: Combine) -> tuple[Array, Array]:
        row_sums = self._matrix @ columns
        return row_sums, self.column_sums(combine(weights, row_sums))

    def column_sums(self, values: Array) -> Array:
        return self._transpose @ values

    def gained(self, gains: Gains, columns: Array) -> Array:
        starts = self._matrix.indptr

        def add_tile(rows: slice) -> Array:
            bounds = starts[rows.start : rows.stop + 1]
            span = slice(bounds[0], bounds[-1])
            kept = self._matrix.indices[span]
            places = kept + (np.arange(len(bounds) - 1) * self.shape[1]).repeat(np.diff(bounds))
            terms = self._matrix.data[span] * columns[kept] * gains.rows(rows).take(places)
            return np.add.reduceat(terms, bounds[:-1] - bounds[0])

        return np.concatenate(map_tiles(add_tile, self.shape))

    def candidates(self, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
        entries = self._matrix.tocoo()
        return *entries.coords, entries.data

    def to_array(self) -> Array:
        return self._matrix.toarray()
