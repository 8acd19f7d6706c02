"""A kernel without its negligible entries, with the methods of the dense one."""

import math
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import thread_map, thread_stream
from dacli.numerics.transport.dense import ROW_TOP, Combine
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import Shape, even_spans, unbuffered

LEAST_ENTRIES = 5_000_000
"""A smaller kernel is swept whole in less time than it takes to load SciPy."""

_GREATEST_DENSITY = 0.055
"""A sparse kernel is slower per entry and built more often, so it pays only below this."""
_SAMPLE_ROWS = 32
_LEAST_SHARED_ENTRIES = 400_000
_MOST_BLOCKS = 8


def is_sparse(gains: Gains, eps: float, potentials: Array, depth: float) -> bool:
    """Judge from a few rows whether leaving out entries below e^-depth of the top would pay."""
    if math.prod(gains.shape) < LEAST_ENTRIES:
        return False
    rows = slice(None, None, max(gains.shape[0] // _SAMPLE_ROWS, 1))
    tile, _, tops = gains.shifted(1, potentials)(rows, None)
    return bool(np.mean(tile >= tops - eps * depth) < _GREATEST_DENSITY)


class Piece(NamedTuple):
    """Some entries of a few rows."""

    counts: Array
    columns: Array
    entries: Array


def joined(pieces: list[Piece], shape: Shape) -> Any:
    """Return the sparse matrix of all rows."""
    from scipy.sparse import csr_array

    counts, columns, entries = zip(*pieces, strict=True)
    starts = np.zeros(shape[0] + 1, np.int32)
    np.cumsum(np.concatenate(counts), out=starts[1:])
    parts = np.concatenate(entries, dtype=np.float64), np.concatenate(columns), starts
    return csr_array(parts, shape)


def near_tops(gains: Gains, eps: float, potentials: Array, depth: float) -> "SparseEntries":
    """Keep the entries that are within e^-depth of their row's largest."""
    read = gains.shifted(1 / eps, potentials / eps)
    favourites, all_tops = np.empty(gains.shape[0], np.intp), np.empty(gains.shape[0])

    def select(rows: slice) -> Piece:
        band, favourites[rows], tops = read(rows, None)
        all_tops[rows] = tops[:, 0]
        places = places_from(band, tops - depth)
        counts, columns = listed(places, band.shape)
        return Piece(counts, columns, np.exp(band.take(places) - tops.repeat(counts) + ROW_TOP))

    matrix = joined(thread_map(select, gains.bands), gains.shape)
    return SparseEntries(matrix, favourites, eps * all_tops, math.exp(ROW_TOP - depth))


class _Block(NamedTuple):
    rows: slice
    matrix: Any
    transpose: Any


class SparseEntries:
    """Some entries of the dense kernel."""

    dtype = np.dtype(np.float64)

    def __init__(self, matrix: Any, favourites: Array, tops: Array, left_out: float) -> None:
        self.shape = height, _ = matrix.shape
        most = max(_LEAST_SHARED_ENTRIES / matrix.nnz, 1 / _MOST_BLOCKS) * height
        blocks = ((rows, matrix[rows]) for rows in even_spans(height, most))
        self._blocks = [_Block(rows, block, block.T) for rows, block in blocks]
        self.favourites, self.tops = favourites, tops
        self.left_out = left_out
        """A bound on every entry that is missing; 0 if the others make up for them."""

    def release(self) -> None:
        """It takes little memory as it is."""

    def sweep(self, columns: Array, weights: Array, combine: Combine) -> tuple[Array, Array]:
        row_sums = np.empty(self.shape[0])

        def sweep_block(block: _Block) -> Array:
            sums = row_sums[block.rows] = block.matrix @ columns
            return block.transpose @ combine(weights[block.rows], sums)

        return row_sums, reduce(np.add, thread_stream(sweep_block, self._blocks))

    def row_sums(self, values: Array) -> Array:
        return np.concatenate(thread_map(lambda block: block.matrix @ values, self._blocks))

    def column_sums(self, values: Array) -> Array:
        sums = thread_stream(lambda block: block.transpose @ values[block.rows], self._blocks)
        return reduce(np.add, sums)

    def logged(self, columns: Array) -> Array:
        def add_block(block: _Block) -> Array:
            matrix = block.matrix
            terms = (np.log(matrix.data) - ROW_TOP) * matrix.data
            return type(matrix)((terms, matrix.indices, matrix.indptr), matrix.shape) @ columns

        return np.concatenate(thread_map(add_block, self._blocks))

    def candidates(self, rows: Array, columns: Array, count: int) -> tuple[Array, Array, Array]:
        entries = self._whole().tocoo()
        return *entries.coords, entries.data

    def to_array(self) -> Array:
        return self._whole().toarray()

    def _whole(self) -> Any:
        from scipy.sparse import vstack

        return vstack([block.matrix for block in self._blocks])


def listed(places: Array, shape: Shape) -> tuple[Array, Array]:
    """Return how many of a tile's ascending places each row has, and their columns."""
    starts = np.arange(shape[0] + 1) * shape[1]
    counts = np.diff(places.searchsorted(starts))
    return counts, (places - starts[:-1].repeat(counts)).astype(np.int32)


@unbuffered()
def places_from(tile: Array, least: Array) -> Array:
    """Return `np.flatnonzero(tile >= least)`, several times as fast where few entries pass.

    NumPy stumbles at each hit in a sparse mask. Eight flags at a time, the mask is dense enough
    for its loop without branches.
    """
    words = np.zeros(-(-tile.size // 8), np.uint64)
    np.greater_equal(tile, least, out=words.view(bool)[: tile.size].reshape(tile.shape))
    busy = np.flatnonzero(words != 0)
    hits = np.flatnonzero(words.take(busy).view(bool))
    return busy.take(hits >> 3) << 3 | hits & 7
