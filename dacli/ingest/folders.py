"""List what a folder holds, leaving out what systems and tools put there."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dacli.ingest.description import DESCRIPTION_NAMES
from dacli.ingest.formats import is_picture, reading
from dacli.store.workdir import FOLDERS, INDEX_FILE, is_work_directory

_JUNK = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "@eadir", "icon\r"}

Parts = tuple[str, ...]
"""A path inside a folder, one name per level."""


@dataclass(frozen=True)
class Contents:
    """Paths below `folder`, each list sorted."""

    folder: Path
    pictures: list[Parts]
    others: list[Parts]
    """The remaining files, the folders with nothing in them, and links that lead in a circle."""

    def below(self, name: str) -> "Contents":
        pictures, others = (
            [parts[1:] for parts in paths if parts[0] == name and len(parts) > 1]
            for paths in (self.pictures, self.others)
        )
        return Contents(self.folder / name, pictures, others)


def list_folder(folder: Path) -> Contents:
    contents = Contents(folder, [], [])
    real = folder.resolve()
    for parts in _walk(folder, (), {real, *real.parents}):
        kind = contents.pictures if is_picture(folder.joinpath(*parts)) else contents.others
        kind.append(parts)
    return contents


def _walk(folder: Path, parts: Parts, ancestors: set[Path]) -> Iterator[Parts]:
    with reading(folder):
        names = sorted(name for name in os.listdir(folder) if not _is_junk(name))  # noqa: PTH208
    if not parts and _is_work_directory(folder):
        names = [name for name in names if name not in (INDEX_FILE, *FOLDERS)]
    if parts and not names:
        yield parts
    for name in names:
        path = folder / name
        if not path.is_dir() or (real := path.resolve()) in ancestors:
            if parts or name not in DESCRIPTION_NAMES:
                yield (*parts, name)
        elif not _is_work_directory(path):
            yield from _walk(path, (*parts, name), ancestors | {real})


def _is_junk(name: str) -> bool:
    # "~$" marks the lock file of a document that is open in Office.
    return name.startswith((".", "~$")) or name.lower() in _JUNK


def _is_work_directory(folder: Path) -> bool:
    with reading(folder):
        return is_work_directory(folder)
