"""Samples that are mostly zeros, kept compressed and handed out as dense rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self, cast

import numpy as np

from dacli.core.arrays import Array
from dacli.core.memory import require_memory

# A smaller or fuller matrix gains too little to pay for unpacking its rows each time.
_LEAST_BYTES = 32 << 20
_MOST_DENSITY = 0.1
_REMEDY = "keep fewer samples or features"


@dataclass(frozen=True)
class SparseRows:
    """Stands in for an array (n, width): as much of one as the stages ask of stored samples."""

    starts: Array
    """Where each row's entries begin, and where the last one's end."""
    columns: Array
    values: Array
    width: int

    ndim = 2

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def dtype(self) -> np.dtype[Any]:
        return self.values.dtype

    @property
    def itemsize(self) -> int:
        return self.values.itemsize

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: Array | slice | tuple[slice, int]) -> Array:
        if isinstance(index, tuple):
            return self._column(index[1])[index[0]]
        starts = self.starts[:-1][index]
        counts = self.starts[1:][index] - starts
        purpose = f"a dense matrix of {len(starts):,} x {self.width:,}"
        require_memory(len(starts) * self.width * self.itemsize, purpose, _REMEDY)
        entries = np.arange(counts.sum()) + np.repeat(starts - (counts.cumsum() - counts), counts)
        rows = np.zeros((len(starts), self.width), self.dtype)
        rows[np.repeat(np.arange(len(starts)), counts), self.columns[entries]] = self.values[
            entries
        ]
        return rows

    def __array__(self, *_: object, **__: object) -> Array:
        return self[:]

    def reshape(self, *_: int) -> Self:
        """Serve callers that flatten each sample, which a row already is."""
        return self

    def min(self) -> float:
        return self.values.min(initial=0)

    def _column(self, number: int) -> Array:
        entries = np.flatnonzero(self.columns == number)
        column = np.zeros(len(self), self.dtype)
        column[np.searchsorted(self.starts, entries, side="right") - 1] = self.values[entries]
        return column


def sparse_samples(starts: Array, columns: Array, values: Array, width: int, place: str) -> Array:
    """Return these rows, which name no column twice; dense where that costs little."""
    # Every stage needs some whole rows, so these at least have to fit.
    require_memory(64 * values.itemsize * width, f"{place}, with {width:,} features,", _REMEDY)
    rows = SparseRows(starts.astype(np.int64), columns.astype(np.int64), values, width)
    size = len(rows) * width
    is_worth = size * rows.itemsize >= _LEAST_BYTES and len(values) <= _MOST_DENSITY * size
    return cast(Array, rows) if is_worth else rows[:]


def pack_samples(samples: Array) -> dict[str, Array]:
    """Return the plain arrays that hold `samples`."""
    held: object = samples
    if not isinstance(held, SparseRows):
        return {"samples": samples}
    parts = {"starts": held.starts, "columns": held.columns, "values": held.values}
    return {f"sparse_{name}": part for name, part in parts.items()} | {
        "sparse_width": np.array([held.width])
    }


def unpack_samples(arrays: Mapping[str, Array]) -> Array:
    if "samples" in arrays:
        return arrays["samples"]
    starts, columns, values = (arrays[f"sparse_{name}"] for name in ("starts", "columns", "values"))
    return cast(Array, SparseRows(starts, columns, values, arrays["sparse_width"].item()))
