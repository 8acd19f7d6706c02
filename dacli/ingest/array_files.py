"""The named arrays of `.npy`, `.npz` and `.mat` files. No pickle is ever loaded."""

import math
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np

from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.ingest.files import open_file
from dacli.ingest.formats import decoding, reading, suffix_of
from dacli.ingest.matlab_hdf5 import load_variables


@dataclass
class _Budget:
    """The memory that a file's arrays will take, added up before they are read."""

    path: Path
    total: int = 0

    def reserve(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        # A matrix may be copied, to turn it or to make it floating-point.
        copy = (dtype.itemsize if dtype.kind == "f" else 8) if len(shape) == 2 else 0
        self.total += math.prod(map(int, shape)) * (dtype.itemsize + copy)
        require_memory(self.total, str(self.path), "save fewer samples or features")


def load_arrays(path: Path) -> dict[str, Any]:
    """Return NumPy arrays and SciPy's sparse ones."""
    with reading(path):
        file = open_file(path)
    budget = _Budget(path)
    with file, decoding(path, "copy or save it again"):
        start = file.peek(16)
        if start.startswith(b"\x93NUMPY"):
            _reserve_npy(file, budget)
            file.seek(0)
            return {"X": np.load(file, allow_pickle=False)}
        if start.startswith((b"MATLAB 7.3", b"\x89HDF")):
            arrays = load_variables(file, budget.reserve)
        else:
            arrays = (_load_mat if suffix_of(path) == ".mat" else _load_npz)(file, budget)
        for array in arrays.values():
            # An index out of range would otherwise be followed in compiled code.
            if hasattr(array, "check_format"):
                array.check_format()
                if (np.diff(array.indptr) < 0).any():
                    raise ValueError("rows out of order")
        return arrays


def _reserve_npy(stream: IO[bytes], budget: _Budget) -> None:
    is_first = np.lib.format.read_magic(stream) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if is_first else np.lib.format.read_array_header_2_0
    shape, _, dtype = read(stream)
    if dtype.hasobject:
        raise InputError(
            f"{budget.path}: holds Python objects, which only pickle could load; save plain "
            "arrays, with labels as numbers or as y.astype(str)"
        )
    budget.reserve(shape, dtype)


def _load_npz(file: IO[bytes], budget: _Budget) -> dict[str, Any]:
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            with archive.open(member) as stream:
                _reserve_npy(stream, budget)
    with np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
        if not {"format", "shape", "data"} <= set(stored):
            return dict(stored)
    from scipy.sparse import load_npz

    file.seek(0)
    return {"X": load_npz(file)}


def _load_mat(file: IO[bytes], budget: _Budget) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    for _, shape, kind in whosmat(file):
        if kind != "sparse":
            is_number = kind in ("single", "logical") or "int" in kind
            budget.reserve(shape, np.dtype(kind.replace("logical", "bool") if is_number else float))
    with warnings.catch_warnings():
        # SciPy announces a change of the sparse type, and either type will do here.
        warnings.simplefilter("ignore", DeprecationWarning)
        variables = loadmat(file)
    return {name: value for name, value in variables.items() if name[:2] != "__"}
