"""An `.npz` for other tools, whose arrays may be larger than memory."""

import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.store.files import output_file


@dataclass(frozen=True)
class ChunkedArray:
    shape: tuple[int, ...]
    dtype: np.dtype[np.generic]
    chunks: Iterable[Array]
    """Consecutive parts along the first axis."""

    @staticmethod
    def whole(array: Array) -> "ChunkedArray":
        return ChunkedArray(array.shape, array.dtype, [array])


def export_arrays(path: Path, arrays: Mapping[str, ChunkedArray]) -> None:
    with output_file(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array_header_1_0(member, header)
                for chunk in array.chunks:
                    member.write(chunk.astype(array.dtype, copy=False).tobytes())
