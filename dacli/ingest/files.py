"""Users' files, on disk or in an archive: `a.zip/top/1.png` is a path like any other."""

import io
import os
from pathlib import Path

from dacli.ingest.archives import Archive, Parts, open_archive


def has_archive_name(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def in_archive(path: Path) -> tuple[Archive, Parts] | None:
    """Return the archive that `path` is or lies in, and the rest of the path."""
    if ".zip" in str(path).lower():
        for depth, name in enumerate(path.parts, 1):
            if name.lower().endswith(".zip") and _is_on_disk(file := Path(*path.parts[:depth])):
                return open_archive(file), path.parts[depth:]
    return None


def is_file(path: Path) -> bool:
    packed = in_archive(path)
    return packed[1] in packed[0].members if packed else _is_on_disk(path)


def is_folder(path: Path) -> bool:
    """An archive counts as a folder."""
    packed = in_archive(path)
    return packed[1] in packed[0].folders if packed else os.path.isdir(path)  # noqa: PTH112


def names_in(folder: Path) -> list[str]:
    packed = in_archive(folder)
    return sorted(packed[0].folders[packed[1]] if packed else os.listdir(folder))  # noqa: PTH208


def file_size(path: Path) -> int:
    packed = in_archive(path)
    return packed[0].member(packed[1]).file_size if packed else path.stat().st_size


def open_file(path: Path) -> io.BufferedReader:
    """Open for reading bytes; a member of an archive is unpacked whole, so that it can seek."""
    packed = in_archive(path)
    if packed is None:
        return path.open("rb")
    return io.BufferedReader(io.BytesIO(packed[0].read(packed[1])))


def first_bytes(path: Path, count: int) -> bytes:
    if packed := in_archive(path):
        return packed[0].read(packed[1], count)
    with path.open("rb") as file:
        return file.read(count)


def _is_on_disk(file: Path) -> bool:
    # Unlike Path.is_file, this takes a name that is too long for one that is not there.
    return os.path.isfile(file)  # noqa: PTH113
