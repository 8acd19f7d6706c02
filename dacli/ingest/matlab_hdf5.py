"""The variables of a MATLAB v7.3 file, as SciPy gives those of a classic one."""

from collections.abc import Callable
from typing import IO, Any

import numpy as np

from dacli.core.arrays import Array

Reserve = Callable[[tuple[int, ...], np.dtype[Any]], None]

_PLAIN = {
    "double",
    "single",
    "logical",
    *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)),
}
# Stands for what only MATLAB can decode, such as a table, a string or a categorical array.
_OPAQUE = np.zeros((1, 1), "V1")


def load_variables(file: IO[bytes], reserve: Reserve) -> dict[str, Any]:
    """Read all; `reserve` is told each array's shape and type before any is read."""
    import h5py

    with h5py.File(file, "r") as stored:
        items: dict[str, Any] = {}
        # This follows no link, so nothing outside the file is opened.
        stored.visititems(items.__setitem__)
        for item in items.values():
            if isinstance(item, h5py.Dataset):
                if item.external or item.is_virtual:
                    raise ValueError("data outside the file")
                reserve(item.shape or (), item.dtype)
        return {
            name: _variable(item, items)
            for name, item in items.items()
            if "/" not in name and not name.startswith("#")
        }


def _variable(item: Any, items: dict[str, Any]) -> Any:
    if "MATLAB_sparse" in item.attrs:
        return _sparse(item, items)
    if _class(item) != "cell" or item.attrs.get("MATLAB_empty"):
        return _array(item)
    references = item[()].T
    cells = np.empty(references.shape, dtype=object)
    for place, reference in np.ndenumerate(references):
        cells[place] = _array(item.file[reference])
    return cells


def _array(item: Any) -> Array:
    kind = _class(item)
    if item.attrs.get("MATLAB_empty"):
        return np.empty((0, 0))
    if not hasattr(item, "dtype") or kind not in {*_PLAIN, "char", None}:
        return _OPAQUE
    # MATLAB stores columns first, so HDF5 shows its axes reversed.
    values = np.asarray(item[()]).T if kind else np.asarray(item[()])
    if kind == "char":
        return np.array([row.astype("<u2").tobytes().decode("utf-16-le") for row in values])
    return values


def _sparse(group: Any, items: dict[str, Any]) -> Any:
    from scipy.sparse import csc_array

    def part(name: str) -> Array:
        # A matrix of zeros has no entries stored.
        item = items.get(f"{group.name[1:]}/{name}")
        return np.empty(0) if item is None else item[()]

    starts = part("jc").astype(np.int64)
    shape = int(group.attrs["MATLAB_sparse"]), len(starts) - 1
    return csc_array((part("data"), part("ir").astype(np.int64), starts), shape=shape)


def _class(item: Any) -> str | None:
    kind = item.attrs.get("MATLAB_class")
    return kind.decode() if isinstance(kind, bytes) else kind
