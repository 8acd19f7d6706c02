"""Writing a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dacli.core.errors import InputError

PARTIAL_FILES = ".dacli-*.partial"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once it is complete."""
    partial = path.with_name(PARTIAL_FILES.replace("*", secrets.token_hex(8)))
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """Open a file that the user named as output, making its folder."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    # A device or pipe such as /dev/stdout must be written to, not replaced.
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path.resolve()) as file:
        yield file
