"""A work directory, changed all at once or not at all."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Self

from dacli.core.errors import InputError
from dacli.store.artifact import Artifact, UnreadableArtifact, read_artifact, write_artifact
from dacli.store.files import PARTIAL_FILES
from dacli.store.index import Index, empty_index

INDEX_FILE = "index.npz"
FOLDERS = ("samples", "labels", "features", "runs")
_OWN_NAME = re.compile(r"[\w-]*-[0-9a-f]{20}\.npz")


def file_name(folder: str, name: str, digest: str) -> str:
    """Return where an artifact goes. Of the user's `name`, only harmless characters are used."""
    return f"{folder}/{re.sub(r'[^a-z0-9_-]+', '_', name.lower())[:40]}-{digest}.npz"


def is_work_directory(folder: Path) -> bool:
    return (folder / INDEX_FILE).is_file() and (folder / "samples").is_dir()


class Workdir:
    """Stages read and change this object; the disk changes when its `with` block ends well.

    The new artifacts are written first and the index last, so a failure at any point leaves the
    earlier state in use.
    """

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"the work directory {path} is a file; name a folder with -w")
        self.path = path
        self.index = self._stored_index()
        self._unsaved: dict[str, Artifact] = {}
        self._changes: list[Callable[[Index], None]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None and (self._unsaved or self._changes):
            with self._locked():
                self._write()

    def read(self, file: str, names: Collection[str] | None = None) -> Artifact:
        return self._unsaved.get(file) or read_artifact(self.path / file, names)

    def holds(self, *files: str) -> bool:
        """Tell whether these artifacts are there and undamaged."""
        try:
            for file in files:
                self.read(file)
        except UnreadableArtifact:
            return False
        return True

    def add(self, file: str, artifact: Artifact) -> None:
        self._unsaved[file] = artifact

    def change(self, edit: Callable[[Index], None]) -> None:
        """Edit the index. On saving, the edit is repeated on what other commands left there."""
        before = deepcopy(self.index)
        edit(self.index)
        if self.index != before:
            self._changes.append(edit)

    def seen_from_here(self, path: Path) -> str:
        """Return a path that stays true when it and the work directory move together."""
        path, start = path.absolute(), self.path.resolve()
        return os.path.relpath(path, start) if path.anchor == start.anchor else str(path)

    def locate(self, seen: str) -> Path:
        """Undo `seen_from_here`, also while the work directory is yet to be made."""
        return Path(os.path.normpath(self.path.resolve() / seen))

    def sweep(self, in_use: Callable[[Index], Collection[str]]) -> dict[Path, int]:
        """Save, delete every artifact that is not `in_use`, and return their sizes."""
        with self._locked():
            self._write()
            kept = {self.path / file for file in in_use(self.index)}
            unused = list(self.path.glob(PARTIAL_FILES))
            for folder in (self.path / name for name in FOLDERS):
                unused += folder.glob(PARTIAL_FILES)
                unused += (f for f in folder.glob("*") if _OWN_NAME.fullmatch(f.name))
            sizes = {file: file.stat().st_size for file in sorted(set(unused) - kept)}
            for file in sizes:
                file.unlink()
        return sizes

    def _write(self) -> None:
        index = self._stored_index()
        for edit in self._changes:
            edit(index)
        for file, artifact in self._unsaved.items():
            (self.path / file).parent.mkdir(exist_ok=True)
            write_artifact(self.path / file, artifact)
        meta = {"stage": "index", "settings": {}, "inputs": [], "index": index}
        write_artifact(self.path / INDEX_FILE, Artifact(meta))
        self.index, self._unsaved, self._changes = index, {}, []

    def _stored_index(self) -> Index:
        path = self.path / INDEX_FILE
        return read_artifact(path).meta["index"] if path.exists() else empty_index()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(self.path / ".dacli.lock"):
            yield
