"""The part of the cost that decides the plan.

|x - y|^2 = |x|^2 + |y|^2 - 2 x.y, and a term of one row or one column costs every plan the same.
So the best plan maximises the gains 2 x.y, and each cloud may be moved to its own centre first.
"""

import copy
import math
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_map
from dacli.core.progress import progress
from dacli.numerics.transport.cloud import Cloud, common_unit
from dacli.numerics.transport.tiles import (
    CACHED_ENTRIES,
    bands,
    cached_rows,
    even_spans,
    unbuffered,
)

Index = slice | Array
TileReader = Callable[[slice, Array | None], tuple[Array, Array, Array]]
"""From rows and a place to write, to their tile, each row's best column, and its value."""

MATRIX_BYTES = 800_000_000
"""What a kernel and the gains may take together. It is fixed, so that free memory never changes a
result."""
MOST_CHEAP_FEATURES = 128
"""Up to this width, multiplying the gains out again costs little more than reading them."""

_COPIES_OF_CLOUDS = 4
"""Gains that take no more memory than this are stored even past MATRIX_BYTES."""
_BLOCK_ENTRIES = 1 << 23
_LEAST_BLOCK_FEATURES = 1024
_BYTES_PER_POINT = 2000
"""For the solvers' vectors and lists of arcs."""
_PIECE_ROWS = 512
_LEAST_SHARED_PRODUCT = 1 << 26


class Gains:
    """The gains of two clouds, and the terms that turn them back into costs, in squared units.

    cost[i, j] = gap + source_norms[i] + source_offsets[i] + target_norms[j] + target_offsets[j]
                 - gain[i, j]

    Unless the gains are stored, each tile of them is multiplied out when it is asked for. Those of
    wide clouds are stored from the start, which spares a copy of the clouds.
    """

    def __init__(self, source: Cloud, target: Cloud, dtype: DTypeLike) -> None:
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.shape = len(source), len(target)
        self.width = len(source.centre)
        block_width = max(_BLOCK_ENTRIES // sum(self.shape), _LEAST_BLOCK_FEATURES)
        stored = self.width > block_width and (
            self.bytes <= MATRIX_BYTES
            or math.prod(self.shape) <= _COPIES_OF_CLOUDS * sum(self.shape) * self.width
        )
        block_width = block_width if stored else self.width
        self.require(stored * math.prod(self.shape) + sum(self.shape) * block_width)
        self.unit = common_unit(source, target)
        step = (source.centre - target.centre) / self.unit
        self.gap = float(step @ step)
        self.source_norms, self.source_offsets = np.zeros((2, len(source)))
        self.target_norms, self.target_offsets = np.zeros((2, len(target)))
        self.classes, self.tolls = np.zeros(len(source), np.intp), np.zeros((1, len(target)))
        """Row i also pays tolls[classes[i], j], which `shifted` takes off its gains."""
        self._stored = np.empty(self.shape, dtype) if stored else None
        blocks = spans(self.width, block_width)
        with progress("transport costs" if len(blocks) > 1 else None, len(blocks)) as advance:
            for features in blocks:
                left = source.centred(features, self.unit, self.dtype)
                right = target.centred(features, self.unit / 2, self.dtype)
                self._add_terms(left, right, step[features])
                if self._stored is None:
                    self._factors = left, right
                else:
                    _add_product(left, right, self._stored, first=features.start == 0)
                del left, right
                advance()

    @property
    def spread(self) -> float:
        """The mean squared distance of both clouds' points from their centres, added up."""
        return float(self.source_norms.mean() + self.target_norms.mean())

    @property
    def largest(self) -> float:
        """A bound on the size of any gain."""
        return 2 * math.sqrt(self.source_norms.max() * self.target_norms.max())

    @property
    def stored(self) -> bool:
        return self._stored is not None

    @property
    def room(self) -> int:
        """How many more matrices of their size fit in MATRIX_BYTES."""
        return max(MATRIX_BYTES // self.bytes - self.stored, 0)

    @property
    def bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def block(self, rows: Index, columns: Index = slice(None)) -> Array:
        """Return the gains between some rows and some columns, which must not be written to."""
        if self._stored is None:
            return self._multiplied(rows, columns, 1, None)
        return self._stored[rows][:, columns]

    def at(self, rows: Array, columns: Array) -> Array:
        """Return the gain of each row with its column, in float64."""
        if self._stored is not None:
            return self._stored.take(rows * self.shape[1] + columns).astype(np.float64)
        left, right = self._factors

        def multiply(arcs: slice) -> Array:
            ends = left.take(rows[arcs], axis=0), right.take(columns[arcs], axis=0)
            return np.vecdot(*ends, dtype=np.float64)

        pieces = spans(len(rows), CACHED_ENTRIES // self.width) or [slice(0)]
        return np.concatenate(thread_map(multiply, pieces))

    def of_rows(self, rows: Array) -> "Gains":
        """Return the same problem with fewer rows."""
        part = copy.copy(self)
        part.shape, part.classes = (len(rows), self.shape[1]), self.classes[rows]
        part.source_norms, part.source_offsets = self.source_norms[rows], self.source_offsets[rows]
        if self._stored is None:
            part._factors = self._factors[0][rows], self._factors[1]
        else:
            part._stored = self._stored[rows]
        return part

    def shifted(self, factor: float, shifts: Array) -> TileReader:
        """Return the reader of factor * (gain - toll) + shifts[j]."""
        classes, scaled = self.classes, self.dtype.type(factor)
        by_class = (shifts - factor * self.tolls).astype(self.dtype)

        @unbuffered()
        def read(rows: slice, out: Array | None) -> tuple[Array, Array, Array]:
            if self._stored is None:
                band = self._multiplied(rows, slice(None), scaled, out)
            else:
                band = np.multiply(self._stored[rows], scaled, out=out)
            favourites = np.empty(len(band), np.intp)
            for few in cached_rows(band.shape):
                tile = band[few]
                tile += by_class if len(by_class) == 1 else by_class[classes[rows][few]]
                tile.argmax(axis=1, out=favourites[few])
            return band, favourites, band[np.arange(len(band)), favourites, None]

        return read

    def store(self, spare: int = 0) -> None:
        """Multiply out all gains now, if that leaves room for `spare` more such matrices."""
        if self._stored is None and self.room > spare:
            self.require(math.prod(self.shape))
            self._stored = np.empty(self.shape, self.dtype)
            _add_product(*self._factors, self._stored, first=True)

    def release(self) -> None:
        """Undo `store`."""
        if hasattr(self, "_factors"):
            self._stored = None

    def require(self, entries: float) -> None:
        """Raise unless the memory holds this many more numbers of the gains' type."""
        require_room(self.shape, entries * self.dtype.itemsize)

    def _multiplied(self, rows: Index, columns: Index, factor: Any, out: Array | None) -> Array:
        return np.matmul(factor * self._factors[0][rows], self._across[:, columns], out=out)

    @cached_property
    def _across(self) -> Array:
        """The right factor, turned. Short products are faster on a copy, which is small then."""
        across = self._factors[1].T
        return across.copy() if self.width <= MOST_CHEAP_FEATURES else across

    @property
    def bands(self) -> list[slice]:
        """Rows to multiply out at a time; short products are best kept within the cache."""
        height, width = self.shape
        return bands((height, width), 4 if self.width <= MOST_CHEAP_FEATURES else 1)

    def _add_terms(self, left: Array, doubled_right: Array, step: Array) -> None:
        length = np.sqrt(step @ step)
        direction = (step / (length or 1)).astype(self.dtype)
        self.source_norms += np.vecdot(left, left)
        self.target_norms += np.vecdot(doubled_right, doubled_right) / 4
        self.source_offsets += 2 * length * (left @ direction)
        self.target_offsets -= length * (doubled_right @ direction)


def require_room(shape: tuple[int, int], size: float = 0) -> None:
    """Raise unless the memory holds the vectors of such a problem, and `size` bytes more."""
    purpose = f"transport from {shape[0]:,} to {shape[1]:,} rows"
    require_memory(size + _BYTES_PER_POINT * sum(shape), purpose, "use fewer rows")


def _add_product(left: Array, right: Array, total: Array, first: bool) -> None:
    def add(rows: slice) -> None:
        if first:
            np.matmul(left[rows], right.T, out=total[rows])
        else:
            total[rows] += left[rows] @ right.T

    shared = left.size * len(right) >= _LEAST_SHARED_PRODUCT
    thread_map(add, even_spans(len(left), min(_PIECE_ROWS, len(left) / 2) if shared else len(left)))
