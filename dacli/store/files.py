"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from dacli.core.errors import InputError

PARTIAL_FILES = ".dacli-*.partial"
_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"))


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once it is complete.

    Unless it is `durable`, a power cut can leave it damaged.
    """
    partial = path.with_name(PARTIAL_FILES.replace("*", os.urandom(8).hex()))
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
