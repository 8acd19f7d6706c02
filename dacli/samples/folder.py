"""Replace a rendered set without ever losing a file of the user's.

A hidden record lists the hash of every file that dacli wrote. It is saved before those files are,
and each file appears by a rename, so the record is true wherever a call is interrupted.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dacli.core.errors import InputError, listing

RECORD = ".dacli-sample.json"
_PARTIAL = ".dacli-sample-{}.partial"

Settings = Mapping[str, object]
Hashes = dict[str, list[str]]
"""By path: one hash, or the old and the new one while a set is being replaced."""


@dataclass(frozen=True)
class SampleFolder:
    """A folder that is new, empty or the home of a sample set."""

    path: Path
    settings: Settings | None
    """None unless a whole set was written."""
    hashes: Hashes

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read the folder's record; refuse a path that holds anything else."""
        if not os.path.lexists(path):
            return cls(path, None, {})
        if not path.is_dir():
            raise InputError(f"{path} is a file, not a folder; name a new or empty folder")
        if (path / RECORD).exists():
            return cls(path, *_read_record(path))
        if not all(entry.match(_PARTIAL.format("*")) for entry in path.iterdir()):
            raise InputError(
                f"{path} is not empty and is not a sample set that dacli rendered; "
                "name a new or empty folder"
            )
        return cls(path, None, {})

    def holds(self, settings: Settings) -> bool:
        """Say whether the set with these settings is here, with no file missing."""
        return self.settings == settings and all(
            (self.path / name).is_file() for name in self.hashes
        )

    def require_unedited(self, new_names: Iterable[str] = ()) -> None:
        """Refuse if a recorded path, or one of `new_names`, holds something dacli did not write."""
        foreign = [name for name in sorted({*self.hashes, *new_names}) if self._is_foreign(name)]
        if foreign:
            raise InputError(
                f"{self.path}: rendering would overwrite or delete what you changed or added "
                f"({listing(foreign, most=3)}); move that away, or name another folder"
            )

    def replace(self, files: Mapping[str, bytes], settings: Settings) -> None:
        """Put `files` in the place of the recorded ones."""
        self.require_unedited(files)
        new = {name: [_hash(content)] for name, content in files.items()}
        old_or_new = {
            name: sorted({*self.hashes.get(name, ()), *new.get(name, ())})
            for name in {*self.hashes, *new}
        }
        self._write_record(None, old_or_new)
        for name in self.hashes.keys() - files.keys():
            self._remove(name)
        for name, content in files.items():
            self._write(name, content)
        # A process that was killed could not remove its own.
        for leftover in self.path.glob(_PARTIAL.format("*")):
            leftover.unlink(missing_ok=True)
        self._write_record(settings, new)

    def _is_foreign(self, name: str) -> bool:
        file = self.path / name
        if file.is_symlink() or file.is_dir():
            return True
        return file.exists() and _hash(file.read_bytes()) not in self.hashes.get(name, ())

    def _remove(self, name: str) -> None:
        (self.path / name).unlink(missing_ok=True)
        # An empty folder left behind would be read as a class or a domain.
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.path / parent).rmdir()

    def _write(self, name: str, content: bytes) -> None:
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path / _PARTIAL.format(os.getpid())
        try:
            partial.write_bytes(content)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)

    def _write_record(self, settings: Settings | None, hashes: Hashes) -> None:
        record = {"settings": settings, "files": hashes}
        self._write(RECORD, json.dumps(record, sort_keys=True).encode())


def _read_record(folder: Path) -> tuple[Settings | None, Hashes]:
    with suppress(ValueError):
        match json.loads((folder / RECORD).read_bytes()):
            case {"settings": dict() | None as settings, "files": dict() as hashes} if all(
                _stays_inside(name) and isinstance(known, list) for name, known in hashes.items()
            ):
                return settings, hashes
    raise InputError(
        f"{folder / RECORD} is damaged, so dacli cannot tell its own files from yours; "
        "delete the folder, or name another one"
    )


def _stays_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
