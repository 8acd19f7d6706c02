"""An artifact: one `.npz` of plain arrays with a JSON `meta` entry."""

import hashlib
import json
import platform
import sys
import zipfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.version import __version__
from dacli.store.files import replacing

FORMAT = 1

_LIBRARIES = (
    *("numpy", "scipy", "sklearn", "numba", "PIL", "pandas"),
    *("skimage", "torch", "transformers", "timm"),
)


class UnreadableArtifact(InputError):
    """An artifact is missing or damaged."""


@dataclass(frozen=True)
class Artifact:
    meta: Mapping[str, Any]
    """`stage`, `settings` and `inputs`, and whatever else the stage records."""
    arrays: Mapping[str, Array] = field(default_factory=dict)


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


def write_artifact(path: Path, artifact: Artifact) -> None:
    loaded = {name: sys.modules[name].__version__ for name in _LIBRARIES if name in sys.modules}
    versions = {"dacli": __version__, "python": platform.python_version(), **loaded}
    meta = json.dumps({"format": FORMAT, **artifact.meta, "versions": versions}, allow_nan=False)
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, meta=np.array(meta), **artifact.arrays)


def read_artifact(path: Path, names: Collection[str] | None = None) -> Artifact:
    """Read the named arrays, or all. Their checksums are verified on the way."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            meta = json.loads(stored["meta"].item())
            if meta["format"] <= FORMAT:
                wanted = set(stored.files) - {"meta"} if names is None else names
                return Artifact(meta, {name: stored[name] for name in wanted})
    except FileNotFoundError as error:
        raise UnreadableArtifact(f"{path} is missing; {_remedy(path)}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise UnreadableArtifact(
            f"{path} is damaged or was not written by dacli; {_remedy(path)}"
        ) from error
    raise InputError(
        f"{path} has format {meta['format']} and this dacli reads up to {FORMAT}; upgrade dacli"
    )


def _remedy(path: Path) -> str:
    if path.stem == "index":
        return "restore it, or use another work directory (-w)"
    return "repeat the command that made it"
