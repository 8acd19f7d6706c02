"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dacli.core.errors import InputError

PARTIAL_FILES = ".dacli-*.partial"
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))
_NOT_TEXT = {".xlsx", ".xls", ".ods", ".parquet", ".npz", ".npy", ".mat", ".gz", ".zip", ".pdf"}


def partial_beside(path: Path) -> Path:
    """Return a new hidden name in the same folder."""
    return path.parent / PARTIAL_FILES.replace("*", os.urandom(8).hex())


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once it is complete.

    Unless it is `durable`, a power cut can leave it damaged.
    """
    partial = partial_beside(path)
    try:
        with partial.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def write_text(path: Path, pieces: Iterable[str], suffix: str = ".csv") -> None:
    """Write an output file, but not under a name that promises what programs then cannot open."""
    if path.suffix.lower() in _NOT_TEXT:
        raise InputError(
            f"{path}: dacli writes text, not {path.suffix} files; end the name in {suffix}"
        )
    with output_file(path) as file:
        file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that the user named as output, making its folder."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    # A device or pipe such as /dev/stdout must be written to, not replaced.
    if path.exists() and (not path.is_file() or path.parent in _DEVICE_FOLDERS):
        with path.open("ab") as file:
            yield file
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path.resolve()) as file:
        yield file
