"""A work directory, changed all at once or not at all."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from copy import copy, deepcopy
from pathlib import Path
from typing import Self

from dacli.core.errors import InputError
from dacli.core.parallel import thread_map
from dacli.store import locks
from dacli.store.artifact import (
    Artifact,
    UnreadableArtifact,
    read_artifact,
    verify_artifact,
    write_artifact,
)
from dacli.store.files import PARTIAL_FILES
from dacli.store.index import Index, RoleFlags, empty_index

INDEX_FILE = "index.npz"
SPARE_INDEX = ".dacli.index"
FOLDERS = ("samples", "labels", "features", "runs", "audits")
_OWN_NAME = re.compile(r"[\w-]*-[0-9a-f]{20}\.npz")


def file_name(folder: str, name: str, digest: str) -> str:
    """Return where an artifact goes. Of the user's `name`, only harmless characters are used."""
    return f"{folder}/{re.sub(r'[^a-z0-9_-]+', '_', name.lower())[:40]}-{digest}.npz"


def is_work_directory(folder: Path) -> bool:
    has_stages = (folder / INDEX_FILE).is_file() and (folder / "samples").is_dir()
    # The lock file comes first, so it marks a folder whose first command was killed, too.
    return (folder / locks.LOCK_FILE).is_file() or has_stages or _has_grids(folder / "batch")


def is_own_file(path: Path) -> bool:
    """Tell whether some work directory keeps, or could keep, one of its files under this name."""
    if any(map(_has_grids, path.parents)):
        return True
    if path.name in (INDEX_FILE, SPARE_INDEX, locks.LOCK_FILE):
        return is_work_directory(path.parent)
    is_artifact = path.parent.name in FOLDERS and _OWN_NAME.fullmatch(path.name) is not None
    return is_artifact and is_work_directory(path.parent.parent)


def _has_grids(folder: Path) -> bool:
    return folder.name == "batch" and (folder / "grids").is_dir()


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
            self._require_own_folders()
            with locks.writing(self.path):
                self._save()

    def read(self, file: str, names: Collection[str] | None = None) -> Artifact:
        return self._unsaved.get(file) or read_artifact(self.path / file, names)

    def holds(self, *files: str) -> bool:
        """Tell whether these artifacts are there and undamaged."""
        try:
            for file in files:
                if file not in self._unsaved:
                    verify_artifact(self.path / file)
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

    def with_roles(self, flags: RoleFlags) -> Self:
        """Return the directory as it would be with these roles, which are not saved."""
        seen = copy(self)
        seen.index = self.index | {"roles": flags}
        return seen

    def seen_from_here(self, path: Path) -> str:
        """Return a path that stays true when it and the work directory move together."""
        path, start = path.absolute(), self.path.resolve()
        return os.path.relpath(path, start) if path.anchor == start.anchor else str(path)

    def locate(self, seen: str) -> Path:
        """Undo `seen_from_here`, also while the work directory is yet to be made."""
        return Path(os.path.normpath(self.path.resolve() / seen))

    @contextmanager
    def alone(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """Wait until no other command uses the directory, and keep new ones waiting."""
        with locks.alone(self.path, on_wait):
            self.index = self._stored_index()
            yield

    def sweep(self, in_use: Collection[str]) -> dict[Path, int]:
        """While `alone`: save the index, delete every other artifact, and return their sizes."""
        artifacts = (file for name in FOLDERS for file in self.path.glob(f"{name}/*.npz"))
        unused = {file for file in artifacts if _OWN_NAME.fullmatch(file.name)}
        unused -= {self.path / file for file in in_use}
        unused |= {*self._half_written(), *self.path.glob(PARTIAL_FILES)}
        sizes = {file: file.stat().st_size for file in sorted(unused)}
        has_index = (self.path / INDEX_FILE).exists()
        is_new = bool(self._changes) or not has_index
        if is_new:
            if has_index:
                # On a full disk this makes the room for the new index, which is no larger.
                (self.path / SPARE_INDEX).unlink(missing_ok=True)
            write_artifact(self.path / INDEX_FILE, _packed(self.index))
        for file in sizes:
            file.unlink()
        if is_new or sizes:
            self._write_spare(self.index)
        self._changes = []
        return sizes

    def _save(self) -> None:
        index = self._stored_index()
        for edit in self._changes:
            edit(index)
        # Only the holder of the lock writes here, so these are left from a killed command.
        for leftover in self._half_written():
            leftover.unlink()
        new = [file for file in self._unsaved if not (self.path / file).exists()]
        try:
            # The new ones first, so that a disk without room for them leaves the others alone.
            thread_map(self._write, new)
            thread_map(self._write, [file for file in self._unsaved if file not in new])
            write_artifact(self.path / INDEX_FILE, _packed(index))
        except OSError:
            # The disk may be full, and nothing refers to them.
            for path in filter(Path.exists, map(self.path.joinpath, new)):
                path.unlink()
            raise
        self._write_spare(index)
        self.index, self._unsaved, self._changes = index, {}, []

    def _write(self, file: str) -> None:
        (self.path / file).parent.mkdir(exist_ok=True)
        write_artifact(self.path / file, self._unsaved[file])

    def _write_spare(self, index: Index) -> None:
        # The work is saved by now, so a disk without room for the spare is no failure.
        with suppress(OSError):
            write_artifact(self.path / SPARE_INDEX, _packed(index), durable=False)

    def _stored_index(self) -> Index:
        path, spare = self.path / INDEX_FILE, self.path / SPARE_INDEX
        remedy = "restore it, or use another work directory (-w)"
        # Without its samples, the spare is only what `rm DIR/*` has overlooked.
        if spare.exists() and (self.path / "samples").is_dir():
            if path.exists():
                remedy = "move it away, and dacli goes on from its spare copy"
            else:
                path = spare
        if not os.path.lexists(path):
            return empty_index()
        meta = read_artifact(path, remedy=remedy).meta
        if meta.get("stage") != "index":
            raise UnreadableArtifact(f"{path} is not the index of a work directory; {remedy}")
        return meta["index"]

    def _half_written(self) -> list[Path]:
        return [file for name in FOLDERS for file in (self.path / name).glob(PARTIAL_FILES)]

    def _require_own_folders(self) -> None:
        """Refuse to put artifacts among the input files, where they would hide or join the data."""
        dataset = self.index["dataset"]
        inputs = [self.locate(each["path"]) for each in dataset["inputs"]] if dataset else []
        for folder in (self.path / name for name in FOLDERS):
            is_read = any(folder.resolve().is_relative_to(path.resolve()) for path in inputs)
            if folder.is_file() or (is_read and _holds_only_foreign_files(folder)):
                raise InputError(
                    f"{folder} is yours, and a work directory needs that name; name another with -w"
                )


def _packed(index: Index) -> Artifact:
    return Artifact({"stage": "index", "settings": {}, "inputs": [], "index": index})


def _holds_only_foreign_files(folder: Path) -> bool:
    names = [path.name for path in folder.glob("[!.]*")]
    return bool(names) and not any(map(_OWN_NAME.fullmatch, names))
