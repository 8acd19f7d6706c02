"""An artifact: one `.npz` of plain arrays with a JSON `meta` entry."""

import hashlib
import json
import math
import platform
import sys
import zipfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.version import __version__
from dacli.store.files import replacing

FORMAT = 1

_REPEAT = "repeat the command that made it"
_LIBRARIES = (
    *("numpy", "scipy", "sklearn", "numba", "PIL", "pandas"),
    *("torch", "transformers", "timm"),
)


class UnreadableArtifact(InputError):
    """An artifact is missing or damaged."""


class _Pickled(Exception):
    """An array holds Python objects."""


class Artifact(NamedTuple):
    meta: Mapping[str, Any]
    """`stage`, `settings` and `inputs`, and whatever else the stage records."""
    arrays: Mapping[str, Array] = MappingProxyType({})


def digest(*parts: object) -> str:
    """Return a hash of arrays and of values that JSON can hold."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hashed.update(f"{part.dtype.str}{part.shape}".encode())
            hashed.update(np.ascontiguousarray(part).view(np.uint8).data)
        else:
            hashed.update(json.dumps(part, sort_keys=True).encode())
    return hashed.hexdigest()[:20]


def write_artifact(path: Path, artifact: Artifact, durable: bool = True) -> None:
    loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    versions = {"dacli": __version__, "python": platform.python_version(), **loaded}
    record = {"format": FORMAT, **artifact.meta, "versions": versions}
    meta = json.dumps(record | {"arrays": list(artifact.arrays)}, allow_nan=False)
    with replacing(path, durable) as file:
        np.savez(file, allow_pickle=False, meta=np.array(meta), **artifact.arrays)


def read_artifact(
    path: Path, names: Collection[str] | None = None, remedy: str = _REPEAT
) -> Artifact:
    """Read the named arrays, or all. Their checksums are verified on the way."""
    with _opened(path, remedy) as (archive, meta, held):
        wanted = held if names is None else names
        return Artifact(meta, {name: _array(archive, name) for name in wanted})


def verify_artifact(path: Path) -> None:
    """Raise what reading all of it would, without holding it in memory."""
    with _opened(path, _REPEAT) as (archive, _, _):
        if archive.testzip():
            raise zipfile.BadZipFile


@contextmanager
def _opened(path: Path, remedy: str) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any], list[str]]]:
    """Give the archive, its `meta` and its arrays' names, and name the file in any failure."""
    try:
        file = path.open("rb")
    except FileNotFoundError as error:
        raise UnreadableArtifact(f"{path} is missing; {remedy}") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            _check_header(archive, "meta")
            meta = json.loads(_array(archive, "meta").item())
            if meta["format"] > FORMAT:
                raise InputError(
                    f"{path} has format {meta['format']} and this dacli reads up to {FORMAT}; "
                    "upgrade dacli"
                )
            held = [name.removesuffix(".npy") for name in archive.namelist() if name != "meta.npy"]
            for name in held:
                _check_header(archive, name)
            # The list of a zip file's members has no checksum of its own.
            if not set(meta.pop("arrays", ())) <= set(held):
                raise zipfile.BadZipFile
            yield archive, meta, held
    except _Pickled as error:
        raise UnreadableArtifact(
            f"{path} holds a pickle, so it was not written by dacli; {remedy}"
        ) from error
    except (InputError, MemoryError):
        raise
    # On damaged bytes, zipfile and NumPy's parser raise errors of nearly every type.
    except Exception as error:
        raise UnreadableArtifact(
            f"{path} is damaged or was not written by dacli; {remedy}"
        ) from error


def _array(archive: zipfile.ZipFile, name: str) -> Array:
    with archive.open(f"{name}.npy") as member:
        return npy.read_array(member, allow_pickle=False)


def _check_header(archive: zipfile.ZipFile, name: str) -> None:
    info = archive.getinfo(f"{name}.npy")
    with archive.open(info) as member:
        npy.read_magic(member)
        shape, _, dtype = npy.read_array_header_1_0(member)
        if dtype.hasobject:
            raise _Pickled
        # A header that asks for too little would stop the reading before the checksum is due.
        if member.tell() + math.prod(shape) * dtype.itemsize != info.file_size:
            raise zipfile.BadZipFile
