"""The named arrays of `.npy`, `.npz` and classic `.mat` files. No pickle is ever loaded."""

import warnings
import zipfile
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.ingest.formats import reading, suffix_of

_REMEDY = "save fewer samples or features"


def load_arrays(path: Path) -> dict[str, Array]:
    with reading(path), path.open("rb") as file:
        start = file.read(16)
    if start.startswith((b"MATLAB 7.3", b"\x89HDF")):
        raise InputError(f"{path}: MATLAB v7.3 (HDF5) is not read; save it with save(..., '-v7')")
    try:
        if start.startswith(b"\x93NUMPY"):
            return {"X": _load_npy(path)}
        return _load_mat(path) if suffix_of(path) == ".mat" else _load_npz(path)
    except InputError:
        raise
    except Exception as error:
        # The loaders raise errors of many types on damaged files.
        if "object" in str(error).lower():
            raise InputError(
                f"{path}: holds Python objects, which only pickle could load; save plain "
                "arrays, with labels as numbers or as y.astype(str)"
            ) from error
        raise InputError(
            f"{path}: damaged, or not a {path.suffix} file; copy or save it again"
        ) from error


def _load_npy(path: Path) -> Array:
    mapped = np.load(path, mmap_mode="r", allow_pickle=False)
    require_memory(mapped.nbytes, str(path), _REMEDY)
    return np.array(mapped)


def _load_npz(path: Path) -> dict[str, Array]:
    with zipfile.ZipFile(path) as archive:
        require_memory(sum(member.file_size for member in archive.infolist()), str(path), _REMEDY)
    with np.load(path, allow_pickle=False) as stored:
        if {"indptr", "indices", "format"} <= set(stored) or {"row", "col"} <= set(stored):
            from scipy.sparse import load_npz

            return {"X": _dense(path, load_npz(path))}
        return {name: np.asarray(stored[name]) for name in stored}


def _load_mat(path: Path) -> dict[str, Array]:
    from scipy.io import loadmat, whosmat

    shapes = [shape for _, shape, kind in whosmat(path) if kind != "sparse"]
    require_memory(sum(8 * np.prod(shape, dtype=float) for shape in shapes), str(path), _REMEDY)
    with warnings.catch_warnings():
        # SciPy announces a change of the sparse type, and either type will do here.
        warnings.simplefilter("ignore", DeprecationWarning)
        variables = loadmat(path)
    return {name: _dense(path, value) for name, value in variables.items() if name[:2] != "__"}


def _dense(path: Path, value: Array) -> Array:
    if not hasattr(value, "toarray"):
        return value
    require_memory(8 * np.prod(value.shape, dtype=float), f"{path} as a dense matrix", _REMEDY)
    return value.toarray()
