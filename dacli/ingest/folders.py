"""List what a folder or an archive holds, leaving out what systems and tools put there."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from dacli.core.errors import listing
from dacli.ingest.archives import Parts
from dacli.ingest.description import DESCRIPTION_NAMES
from dacli.ingest.files import has_archive_name, is_folder, names_in
from dacli.ingest.formats import is_picture, reading
from dacli.store.workdir import FOLDERS, INDEX_FILE, is_work_directory

_JUNK = {"thumbs.db", "desktop.ini", "__macosx", "__pycache__", "@eadir", "icon\r"}
_PROSE = ("readme", "license", "licence", "notes", "citation", "changelog", "requirements")

WRAPPER = "images"
"""Office-31 has this level between a domain and its labels."""


class Contents(NamedTuple):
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
    for parts, path in _walk(folder, (), {real, *real.parents}):
        (contents.pictures if is_picture(path) else contents.others).append(parts)
    return contents


def visible_paths(folder: Path) -> list[Path]:
    with reading(folder):
        return [folder / name for name in names_in(folder) if not _is_junk(name)]


def is_subfolder(path: Path) -> bool:
    """An archive that happens to lie in a folder is not entered."""
    return not has_archive_name(path) and is_folder(path)


def is_prose(path: Path) -> bool:
    return path.name.lower().startswith(_PROSE)


def unwrapped(archive: Path) -> Path:
    """Return the folder that was packed, which most tools put at the top of the archive."""
    folder = archive
    while (inner := _only_subfolder(folder)) and inner.name.lower() != WRAPPER:
        # In sketch.zip/sketch/donut/1.jpg the last folder is a label.
        if folder != archive and not any(map(is_subfolder, visible_paths(inner))):
            break
        folder = inner
    return folder


def passed_over(paths: Iterable[Parts], why: str) -> tuple[str, ...]:
    names = ["/".join(parts) for parts in paths]
    return (f"Passed over {why}: {listing(names, 5)}.",) if names else ()


def _only_subfolder(folder: Path) -> Path | None:
    paths = [path for path in visible_paths(folder) if is_subfolder(path) or not is_prose(path)]
    return paths[0] if len(paths) == 1 and is_subfolder(paths[0]) else None


def _walk(folder: Path, parts: Parts, ancestors: set[Path]) -> Iterator[tuple[Parts, Path]]:
    paths = visible_paths(folder)
    if not parts and _is_work_directory(folder):
        paths = [path for path in paths if path.name not in (INDEX_FILE, *FOLDERS)]
    if parts and not paths:
        yield parts, folder
    for path in paths:
        if not is_subfolder(path) or (real := path.resolve()) in ancestors:
            if parts or path.name not in DESCRIPTION_NAMES:
                yield (*parts, path.name), path
        elif not _is_work_directory(path):
            yield from _walk(path, (*parts, path.name), ancestors | {real})


def _is_junk(name: str) -> bool:
    # "~$" marks the lock file of a document that is open in Office.
    return name.startswith((".", "~$")) or name.lower() in _JUNK


def _is_work_directory(folder: Path) -> bool:
    with reading(folder):
        return is_work_directory(folder)
