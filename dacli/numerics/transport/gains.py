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

MATRIX_BYTES = 1_200_000_000
"""What the entropic solver's kernel and gains may take together, however large the problem."""

_MOST_CHEAP_FEATURES = 128
"""Up to this width a dense kernel repeats the product, which halves the memory."""
_MOST_RECOMPUTED_FEATURES = 1024
"""Beyond this width the product is too slow to repeat, even past MATRIX_BYTES."""
_ALL = slice(None)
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

    Unless the gains are `stored`, each tile of them is multiplied out when it is asked for; None
    leaves that to their size.
    """

    def __init__(
        self, source: Cloud, target: Cloud, dtype: DTypeLike, *, stored: bool | None = None
    ) -> None:
        self.dtype = np.dtype(dtype)
        self.shape = len(source), len(target)
        self.width = len(source.centre)
        if stored is None:
            stored = self.width > (
                _MOST_CHEAP_FEATURES if self._fits_beside_a_kernel else _MOST_RECOMPUTED_FEATURES
            )
        block_width = min(self.width, _block_width(self.shape)) if stored else self.width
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
    def spare_entries(self) -> int:
        """How many entries a kernel may keep; one row's at least."""
        beside = self._stored is not None and self._fits_beside_a_kernel
        return max(MATRIX_BYTES // self.dtype.itemsize // (2 if beside else 1), self.shape[1])

    @property
    def _fits_beside_a_kernel(self) -> bool:
        return 2 * math.prod(self.shape) * self.dtype.itemsize <= MATRIX_BYTES

    def rows(self, rows: slice | Array, columns: slice = _ALL) -> Array:
        """Return the gains of some rows, which must not be written to."""
        if self._stored is None:
            return self._factors[0][rows] @ self._factors[1][columns].T
        return self._stored[rows, columns]

    def shifted(self, factor: float, shifts: Array) -> TileReader:
        """Return the reader of factor * (gain - toll) + shifts[j]."""
        stored, classes = self._stored, self.classes
        by_class = (shifts - factor * self.tolls).astype(self.dtype)
        if stored is None:
            # As more features, the shifts need no pass of their own.
            members = np.equal.outer(classes, np.arange(len(by_class)))
            left = np.hstack([factor * self._factors[0], members])
            right = np.vstack([self._factors[1].T, by_class])

        def read(rows: slice, out: Array | None) -> tuple[Array, Array, Array]:
            if stored is None:
                tile = np.matmul(left[rows], right, out=out)
            else:
                added = by_class if len(by_class) == 1 else by_class[classes[rows]]
                if factor == 1:
                    tile = np.add(stored[rows], added, out=out)
                else:
                    tile = np.multiply(stored[rows], factor, out=out)
                    tile += added
            favourites = tile.argmax(axis=1)
            return tile, favourites, tile[np.arange(len(tile)), favourites, None]

        return read

    def store(self) -> None:
        """Multiply out all gains now, if there is room, rather than each time they are read."""
        if self._stored is None and self._fits_beside_a_kernel:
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
