"""A feature matrix that is computed a chunk at a time, because it may not fit in memory."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_map, thread_stream

Result = TypeVar("Result")

_VALUES_PER_CHUNK = 1 << 19


class Folding(NamedTuple):
    """Rows whose columns repeat each other, with each of those computed once."""

    rows: "Rows"
    places: Array
    """Where each of the unfolded columns is. Some of `rows` may stand for none."""

    def totals(self, values: Array | None = None) -> Array:
        """Return the sum of `values`, or of ones, over the columns that each stands for."""
        return np.bincount(self.places, values, self.rows.width).astype(self.rows.dtype)


@dataclass(eq=False)
class Rows:
    """One row of features per sample."""

    compute: Callable[[Array], Array]
    """Takes row numbers and returns those rows, (count, width)."""
    count: int
    shape: tuple[int, ...]
    """Of one sample's features: (columns,), or (planes, height, width) for a picture's."""
    dtype: DTypeLike
    folding: "Folding | None" = None
    _dense: Array | None = field(default=None, init=False, repr=False)

    @staticmethod
    def of(matrix: Array) -> "Rows":
        """Wrap a floating-point array whose first axis counts the samples."""
        flat = matrix.reshape(len(matrix), -1)
        rows = Rows(flat.__getitem__, len(flat), matrix.shape[1:], flat.dtype)
        # Sparse samples stay as they are until their rows are asked for.
        if isinstance(flat, np.ndarray):
            rows._keep(flat.view())
        return rows

    @staticmethod
    def stack(parts: Sequence["Rows"]) -> "Rows":
        """Join the parts one after the other."""
        if len(parts) == 1:
            return parts[0]
        starts = np.cumsum([0, *map(len, parts)])
        dtype = np.result_type(*(part.dtype for part in parts))

        def compute(index: Array) -> Array:
            owner = np.searchsorted(starts, index, side="right") - 1
            chunk = np.empty((len(index), parts[0].width), dtype)
            for part in np.flatnonzero(np.bincount(owner)).tolist():
                chunk[owner == part] = parts[part][index[owner == part] - starts[part]]
            return chunk

        folding = None
        if foldings := shared_foldings(parts):
            folding = Folding(Rows.stack([each.rows for each in foldings]), foldings[0].places)
        return Rows(compute, int(starts[-1]), parts[0].shape, dtype, folding)

    @property
    def width(self) -> int:
        return math.prod(self.shape)

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: Array | slice) -> Array:
        if self._dense is not None:
            return self._dense[index]
        if isinstance(index, slice):
            index = np.arange(*index.indices(self.count))
        return self.compute(index)

    def take(self, chosen: Array) -> "Rows":
        """Return the rows with these numbers, in this order."""
        folding = self.folding and Folding(self.folding.rows.take(chosen), self.folding.places)
        return Rows(lambda index: self[chosen[index]], len(chosen), self.shape, self.dtype, folding)

    def folded(self) -> Folding:
        """Return the rows with the fewest columns known to say the same."""
        return self.folding or self.unfolded()

    def unfolded(self) -> Folding:
        return Folding(self, np.arange(self.width))

    def map(self, change: Callable[[Array], Array], shape: tuple[int, ...] | None = None) -> "Rows":
        """Return the rows that `change` makes of these, each of `shape` if that differs."""

        def compute(index: Array) -> Array:
            return change(self[index]).astype(self.dtype, copy=False)

        return Rows(compute, self.count, shape or self.shape, self.dtype)

    def stream(
        self,
        work: Callable[[Array, slice], Result],
        title: str | None = None,
        size: int | None = None,
    ) -> Iterator[Result]:
        """Yield `work(chunk, its place)` for chunks of `size` rows, computed on all threads."""
        return thread_stream(lambda span: work(self[span], span), self._spans(size), title)

    def apply(
        self, work: Callable[[Array], Array], title: str | None = None, size: int | None = None
    ) -> Array:
        """Return `work(all rows)` for a `work` that treats each row on its own."""
        return np.concatenate(list(self.stream(lambda chunk, _: work(chunk), title, size)))

    def dense(self) -> Array:
        """Return all rows as one read-only matrix, which is then kept."""
        if self._dense is not None:
            return self._dense
        require_memory(
            self.count * self.width * np.dtype(self.dtype).itemsize,
            f"a matrix of {self.count:,} samples with {self.width:,} features",
            "use fewer samples or smaller pictures (preprocess --size), or the template "
            "classifier without adaptation",
        )
        matrix = np.empty((self.count, self.width), self.dtype)
        thread_map(lambda span: np.copyto(matrix[span], self[span]), self._spans(), "Features")
        return self._keep(matrix)

    def _keep(self, matrix: Array) -> Array:
        matrix.flags.writeable = False
        self._dense = matrix
        return matrix

    def _spans(self, size: int | None = None) -> list[slice]:
        return spans(self.count, size or min(_VALUES_PER_CHUNK // self.width, 1 << 14))


def shared_foldings(parts: Sequence[Rows]) -> list[Folding]:
    """Return the parts' foldings if all fold the same way, and otherwise none."""
    foldings = [part.folding for part in parts if part.folding]
    alike = all(np.array_equal(each.places, foldings[0].places) for each in foldings)
    return foldings if alike and len(foldings) == len(parts) else []
