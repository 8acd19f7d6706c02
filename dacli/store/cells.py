"""The finished cells of grids, each under the hash of all that decides it.

A cell is a small record, which is all that a table reads, and an artifact with its arrays. Both
carry checksums and appear whole or not at all, so they need no lock and no wait for the disk:
what a crash has damaged counts as missing.
"""

import gzip
import json
import os
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from dacli.core.arrays import Array
from dacli.store.artifact import Artifact, UnreadableArtifact, read_artifact, write_artifact
from dacli.store.files import replacing

BATCH_FOLDER = "batch"
RECORD_SUFFIX = ".json.gz"

_FORMAT = 1
_GZIP = 16 + zlib.MAX_WBITS


def write_record(path: Path, record: Mapping[str, Any], durable: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, durable) as file:
        file.write(gzip.compress(json.dumps({"format": _FORMAT, **record}).encode(), 1, mtime=0))


def read_record(path: str | Path) -> dict[str, Any] | None:
    """Return None for one that is missing, damaged or of another format."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib would double the time of a table)
            record = json.loads(zlib.decompress(file.read(), _GZIP))
    except (FileNotFoundError, zlib.error, ValueError):
        return None
    return record if isinstance(record, dict) and record.get("format") == _FORMAT else None


class CellStore:
    def __init__(self, workdir: Path) -> None:
        self.folder = workdir / BATCH_FOLDER / "cells"

    def record(self, name: str) -> dict[str, Any] | None:
        stem = f"{self.folder}{os.sep}{name}"
        return read_record(stem + RECORD_SUFFIX) if os.access(f"{stem}.npz", os.F_OK) else None

    def arrays(
        self, name: str, wanted: Collection[str] | None = None
    ) -> Mapping[str, Array] | None:
        """Return None, and forget the cell, if they are damaged."""
        try:
            return read_artifact(self.folder / f"{name}.npz", wanted).arrays
        except UnreadableArtifact:
            (self.folder / (name + RECORD_SUFFIX)).unlink(missing_ok=True)
            return None

    def add(self, name: str, record: Mapping[str, Any], artifact: Artifact) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_artifact(self.folder / f"{name}.npz", artifact, durable=False)
        write_record(self.folder / (name + RECORD_SUFFIX), record, durable=False)
