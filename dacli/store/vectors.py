"""The features that a model has given so far, by the hash of each picture.

Unlike other artifacts these are written while a command runs, so that its work outlives it.
"""

import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.store.artifact import Artifact, UnreadableArtifact, digest, read_artifact, write_artifact
from dacli.store.locks import writing
from dacli.store.workdir import file_name

_SECONDS_BETWEEN_SAVES = 2


class VectorCache:
    def __init__(self, workdir: Path, model_digest: str, settings: Mapping[str, Any]) -> None:
        self._workdir = workdir
        self._model_digest = model_digest
        self._settings = settings

    def find(self, pictures: Collection[str]) -> dict[str, Array]:
        """Return the vectors that are stored for any of these pictures."""
        found: dict[str, Array] = {}
        for path in _parts(self._workdir, self._model_digest, pictures):
            with suppress(UnreadableArtifact):
                arrays = read_artifact(path).arrays
                pairs = zip(arrays["originals"].tolist(), arrays["vectors"], strict=True)
                found |= {picture: vector for picture, vector in pairs if picture in pictures}
        return found

    def keep(self, batches: Iterable[tuple[Sequence[str], Array]]) -> dict[str, Array]:
        """Store (pictures, vectors) as they come, also if their source fails; return them all."""
        kept: dict[str, Array] = {}
        unsaved: dict[str, Array] = {}
        saved_at = time.monotonic()
        try:
            for pictures, vectors in batches:
                batch = dict(zip(pictures, vectors, strict=True))
                kept |= batch
                unsaved |= batch
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                    self._save(unsaved)
                    unsaved, saved_at = {}, time.monotonic()
        finally:
            if unsaved:
                self._save(unsaved)
        return kept

    def _save(self, vectors: Mapping[str, Array]) -> None:
        pictures = np.array(list(vectors))
        path = self._workdir / _part_name(self._model_digest, digest(pictures))
        meta = {"stage": "embed", "settings": self._settings, "inputs": [self._model_digest]}
        arrays = {"originals": pictures, "vectors": np.stack(list(vectors.values()))}
        with writing(self._workdir):
            path.parent.mkdir(exist_ok=True)
            write_artifact(path, Artifact(meta, arrays))


def cached_files(workdir: Path, pictures: Collection[str]) -> set[str]:
    """Return the files that hold any model's vector for any of these pictures."""
    return {path.relative_to(workdir).as_posix() for path in _parts(workdir, "*", pictures)}


def _parts(workdir: Path, model_digest: str, pictures: Collection[str]) -> Iterator[Path]:
    for path in sorted(workdir.glob(_part_name(model_digest, "*"))):
        with suppress(UnreadableArtifact):
            held = read_artifact(path, ["originals"]).arrays["originals"].tolist()
            if any(picture in pictures for picture in held):
                yield path


def _part_name(model_digest: str, part_digest: str) -> str:
    return file_name("features", "cache", f"{model_digest}-{part_digest}")
