"""The part of the cost that decides the plan.

|x - y|^2 = |x|^2 + |y|^2 - 2 x.y, and a term of one row or one column costs every plan the same.
So the best plan maximises the gains 2 x.y, and each cloud may be moved to its own centre first.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_map
from dacli.core.progress import progress
from dacli.numerics.transport.cloud import Cloud, common_unit
from dacli.numerics.transport.tiles import even_count

TileReader = Callable[[slice, Array | None], tuple[Array, Array, Array]]
"""From rows and a place to write, to their tile, each row's best column, and its value."""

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

    Unless the gains are `stored`, each tile of them is multiplied out when it is asked for.
    """

    def __init__(self, source: Cloud, target: Cloud, dtype: DTypeLike, *, stored: bool) -> None:
        self.dtype = np.dtype(dtype)
        self.shape = len(source), len(target)
        self.width = len(source.centre)
        block_width = min(self.width, _block_width(self.shape)) if stored else self.width
        self.require(stored * math.prod(self.shape) + sum(self.shape) * block_width)
        self.unit = common_unit(source, target)
        step = (source.centre - target.centre) / self.unit
        self.gap = float(step @ step)
        self.source_norms, self.source_offsets = np.zeros((2, len(source)))
        self.target_norms, self.target_offsets = np.zeros((2, len(target)))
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

    def rows(self, rows: slice | Array) -> Array:
        """Return the gains of some rows, which must not be written to."""
        if self._stored is None:
            return self._factors[0][rows] @ self._factors[1].T
        return self._stored[rows]

    def shifted(self, factor: float, shifts: Array) -> TileReader:
        """Return the reader of factor * gain + shifts[j]."""
        shifts = shifts.astype(self.dtype)
        if self._stored is None:
            # As one more feature, the shifts need no pass of their own.
            left = np.column_stack([factor * self._factors[0], np.ones(self.shape[0], self.dtype)])
            right = np.vstack([self._factors[1].T, shifts])

        def read(rows: slice, out: Array | None) -> tuple[Array, Array, Array]:
            if self._stored is None:
                tile = np.matmul(left[rows], right, out=out)
            elif factor == 1:
                tile = np.add(self._stored[rows], shifts, out=out)
            else:
                tile = np.multiply(self._stored[rows], factor, out=out)
                tile += shifts
            favourites = tile.argmax(axis=1)
            return tile, favourites, tile[np.arange(len(tile)), favourites, None]

        return read

    def store(self) -> None:
        """Multiply out all gains now, rather than each time they are read."""
        if self._stored is None:
            self.require(math.prod(self.shape))
            self._stored = np.empty(self.shape, self.dtype)
            _add_product(*self._factors, self._stored, first=True)

    def require(self, entries: float) -> None:
        """Raise unless the memory holds this many more numbers of the gains' type."""
        require_memory(
            entries * self.dtype.itemsize + _BYTES_PER_POINT * sum(self.shape),
            f"transport from {self.shape[0]:,} to {self.shape[1]:,} rows",
            "use fewer rows",
        )

    def _add_terms(self, left: Array, doubled_right: Array, step: Array) -> None:
        length = np.sqrt(step @ step)
        direction = (step / (length or 1)).astype(self.dtype)
        self.source_norms += np.vecdot(left, left)
        self.target_norms += np.vecdot(doubled_right, doubled_right) / 4
        self.source_offsets += 2 * length * (left @ direction)
        self.target_offsets -= length * (doubled_right @ direction)


def _block_width(shape: tuple[int, int]) -> int:
    return max(_BLOCK_ENTRIES // sum(shape), _LEAST_BLOCK_FEATURES)


def _add_product(left: Array, right: Array, total: Array, first: bool) -> None:
    def add(rows: slice) -> None:
        if first:
            np.matmul(left[rows], right.T, out=total[rows])
        else:
            total[rows] += left[rows] @ right.T

    shared = left.size * len(right) >= _LEAST_SHARED_PRODUCT
    pieces = max(even_count(len(left), _PIECE_ROWS), 2) if shared else 1
    thread_map(add, spans(len(left), -(-len(left) // pieces)))
