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
_PEAK_BYTES = 24
"""Of an entry, while the tiles' lists are joined."""
_SAMPLE_ROWS = 32


def is_sparse(gains: Gains, eps: float, potentials: Array, depth: float) -> bool:
    """Judge from a few rows whether leaving out entries below e^-depth of the top would pay."""
    if math.prod(gains.shape) < LEAST_ENTRIES:
        return False
    rows = slice(None, None, max(gains.shape[0] // _SAMPLE_ROWS, 1))
    tile, _, tops = gains.shifted(1, potentials)(rows, None)
    density = np.mean(tile >= tops - eps * depth)
    fits = density * math.prod(gains.shape) * _PEAK_BYTES <= gains.spare_entries * tile.itemsize
    return bool(density < _GREATEST_DENSITY and fits)


class SparseEntries:
    """The entries of the dense kernel that are within e^-depth of their row's largest."""

    dtype = np.dtype(np.float64)

    def __init__(self, gains: Gains, eps: float, potentials: Array, depth: float) -> None:
        from scipy.sparse import csr_array

        self.shape = height, width = gains.shape
        self.left_out = math.exp(ROW_TOP - depth)
        """A bound on every entry that is missing."""
        gains.store()
        self._eps, self._classes = eps, gains.classes
        self._shifts = (potentials - gains.tolls).astype(gains.dtype)
        read = gains.shifted(1, potentials)

        def select(rows: slice) -> tuple[Array, ...]:
            tile, favourites, tops = read(rows, None)
            places = _places_from(tile, tops - eps * depth)
            starts = np.arange(len(tile) + 1) * width
            counts = np.diff(places.searchsorted(starts))
            entries = np.exp((tile.take(places) - tops.repeat(counts)) / eps + ROW_TOP)
            columns = (places - starts[:-1].repeat(counts)).astype(np.int32)
            return favourites, tops[:, 0], counts, columns, entries

        favourites, tops, counts, columns, entries = zip(
            *map_tiles(select, self.shape), strict=True
        )
        self.favourites, self.tops = np.concatenate(favourites), np.concatenate(tops)
        starts = np.zeros(height + 1, np.int32 if height * width < 2**31 else np.int64)
        np.cumsum(np.concatenate(counts), out=starts[1:])
        parts = np.concatenate(entries, dtype=self.dtype), np.concatenate(columns), starts
        self._matrix = csr_array(parts, self.shape)
        self._transpose = self._matrix.T

    def sweep(self, columns: Array, weights: Array, combine: Combine) -> tuple[Array, Array]:
        row_sums = self._matrix @ columns
        return row_sums, self.column_sums(combine(weights, row_sums))

    def row_sums(self, values: Array) -> Array:
        return self._matrix @ values

    def column_sums(self, values: Array) -> Array:
        return self._transpose @ values

    def gained(self, gains: Gains, columns: Array) -> Array:
        """Read the gains back from the entries, which is quicker than gathering them."""
        matrix = self._matrix
        logs = np.log(matrix.data)
        logs -= ROW_TOP
        logs *= matrix.data
        below_top = type(matrix)((logs, matrix.indices, matrix.indptr), self.shape) @ columns
        shifted = self._eps * below_top + self.tops * (matrix @ columns)
        by_class = matrix @ (self._shifts * columns).T
        return shifted - by_class[np.arange(len(by_class)), self._classes]

    def candidates(self, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
        entries = self._matrix.tocoo()
        return *entries.coords, entries.data

    def to_array(self) -> Array:
        return self._matrix.toarray()


def _places_from(tile: Array, least: Array) -> Array:
    """Return `np.flatnonzero(tile >= least)`, several times as fast where few entries pass.

    NumPy stumbles at each hit in a sparse mask. Eight flags at a time, the mask is dense enough
    for its loop without branches.
    """
    words = np.zeros(-(-tile.size // 8), np.uint64)
    np.greater_equal(tile, least, out=words.view(bool)[: tile.size].reshape(tile.shape))
    busy = np.flatnonzero(words != 0)
    hits = np.flatnonzero(words.take(busy).view(bool))
    return busy.take(hits >> 3) << 3 | hits & 7
