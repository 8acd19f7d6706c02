"""A zip archive as a tree of names, whose members are unpacked in memory and never on disk."""

import errno
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from dacli.core.errors import InputError, listing
from dacli.core.memory import require_memory

Parts = tuple[str, ...]
"""A path inside a folder, one name per level."""

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# zipfile puts no bound on what a piece of bzip2 or LZMA unpacks to.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_MEMORY_PER_BYTE = 2
_MOST_LEVELS = 100


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.members: dict[Parts, zipfile.ZipInfo] = {}
        self.folders: dict[Parts, set[str]] = {(): set()}
        try:
            with _damage_as_os_error():
                self._zip = zipfile.ZipFile(path)
        except OSError as error:
            raise InputError(f"{path}: not a whole zip archive; copy it again") from error
        names = {member: _name(member) for member in self._zip.infolist()}
        paths = {member: split_path(name) for member, name in names.items()}
        # `zip -r a.zip ../donuts` starts every name with "..".
        shared = min((len(list(takewhile("..".__eq__, p))) for p in paths.values()), default=0)
        outside = []
        for member, parts in paths.items():
            if ".." in parts[shared:]:
                outside.append(names[member])
            elif parts[shared:]:
                self._add(parts[shared:], member, is_folder=names[member].endswith(("/", "\\")))
        guessed = [
            name
            for member, name in names.items()
            if not (member.flag_bits & _UTF8_NAME or name.isascii()) and name == member.filename
        ]
        remarks = {
            f"Passed over in {path.name}, as lying outside the archive": outside,
            f"Names in {path.name} that are not UTF-8 were read in code page 437": guessed,
        }
        self.notes = tuple(f"{why}: {listing(some, 3)}." for why, some in remarks.items() if some)

    def _add(self, parts: Parts, member: zipfile.ZipInfo, is_folder: bool) -> None:
        if len(parts) > _MOST_LEVELS:
            raise InputError(f"{self.path}: has over {_MOST_LEVELS} levels of folders; repack it")
        for depth, name in enumerate(parts):
            self.folders.setdefault(parts[:depth], set()).add(name)
        if is_folder:
            self.folders.setdefault(parts, set())
            return
        if member.flag_bits & _ENCRYPTED:
            problem = "is encrypted"
        elif member.compress_type not in _METHODS:
            problem = "is compressed by another method than Deflate"
        elif self.members.setdefault(parts, member).CRC != member.CRC:
            problem = "is there twice, with different content"
        else:
            return
        raise InputError(f"{self.path}: {'/'.join(parts)} {problem}; unpack the archive first")

    def member(self, parts: Parts) -> zipfile.ZipInfo:
        if parts not in self.members:
            raise FileNotFoundError(errno.ENOENT, "No such file in the archive")
        return self.members[parts]

    def read(self, parts: Parts, most: int | None = None) -> bytes:
        member = self.member(parts)
        size = member.file_size if most is None else most
        purpose = f"unpacking {self.path.joinpath(*parts)}"
        require_memory(_MEMORY_PER_BYTE * size, purpose, "make it smaller or leave it out")
        with _damage_as_os_error(), self._zip.open(member) as file:
            # Asking for a size keeps a member that is longer than it says from filling the memory.
            return file.read(size)


def open_archive(path: Path) -> Archive:
    stat = path.stat()
    return _opened(path, (stat.st_ino, stat.st_size, stat.st_ctime_ns, stat.st_mtime_ns))


@lru_cache(maxsize=16)
def _opened(path: Path, _version: tuple[int, ...]) -> Archive:
    return Archive(path)


def split_path(text: str) -> Parts:
    """Return the names in a path that was written on any system."""
    return tuple(name for name in text.replace("\\", "/").split("/") if name not in ("", "."))


def _name(member: zipfile.ZipInfo) -> str:
    # macOS and Info-ZIP write UTF-8 without saying so; zipfile then assumes code page 437.
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


@contextmanager
def _damage_as_os_error() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
    ) as error:
        raise OSError(errno.EIO, "Damaged in the archive") from error
