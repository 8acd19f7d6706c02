"""Names for files and pictures that their content alone decides."""

import hashlib
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.ingest.files import is_file, open_file
from dacli.store.artifact import digest

_BLOCK = 1 << 16


@dataclass(frozen=True, kw_only=True)
class PictureDomain(Domain):
    originals: Array
    """(n,) text: the hash of each picture as it was given, with its size and colours."""


def stream_hash(file: BufferedIOBase) -> str:
    # `hashlib.file_digest` takes longer to clear its buffer than to hash a small picture.
    hashed = hashlib.sha256()
    while block := file.read(_BLOCK):
        hashed.update(block)
    return hashed.hexdigest()[:32]


def file_hash(path: Path) -> str | None:
    """Return None for a file that cannot be opened, which its reader will report."""
    try:
        if not is_file(path):
            return None
        with open_file(path) as file:
            return stream_hash(file)
    except OSError:
        return None


def array_hash(pixels: Array) -> str:
    return digest(pixels)
