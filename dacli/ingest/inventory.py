"""Find and fingerprint the files of a call, without decoding any."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from dacli.core.errors import InputError
from dacli.core.parallel import spans, thread_map
from dacli.ingest.description import Description
from dacli.ingest.formats import suffix_of
from dacli.ingest.layout import DataFile, Layout, PictureFolder, find_layouts
from dacli.ingest.options import Input, ReadOptions

_FILES_PER_TASK = 64


@dataclass(frozen=True)
class Survey:
    options: ReadOptions
    parts: tuple[PictureFolder | DataFile, ...]
    description: Description | None
    notes: tuple[str, ...]
    digest: str
    """Changes with the options, names, layout and bytes, never with times or the location."""


def survey(inputs: Sequence[Input], options: ReadOptions) -> Survey:
    """Return what `read_dataset` will read."""
    if not inputs:
        raise InputError("nothing to read; give a folder of pictures, or one table per domain")
    layouts = find_layouts(inputs, options.relabel)
    parts = tuple(part for layout in layouts for part in layout.parts)
    description = _shared_description(layouts)
    return Survey(
        options,
        parts,
        description,
        notes=tuple(note for layout in layouts for note in layout.notes),
        digest=_digest(parts, description, options),
    )


def _shared_description(layouts: list[Layout]) -> Description | None:
    found = [layout.description for layout in layouts if layout.description]
    for other in found[1:]:
        if _settings(other) != _settings(found[0]):
            raise InputError(f"{found[0].path} and {other.path} differ; keep one of them")
    return found[0] if found else None


def _settings(description: Description | None) -> object:
    return description and (description.sources, description.target, description.labels)


def _digest(
    parts: Sequence[PictureFolder | DataFile], description: Description | None, options: ReadOptions
) -> str:
    files: list[Path] = []
    layout: list[object] = []
    for part in parts:
        if isinstance(part, PictureFolder):
            files += [part.path / id_ for id_ in part.ids]
            layout.append([part.name, part.ids, part.labels])
        else:
            files.append(part.path)
            layout.append([part.name, suffix_of(part.path), part.one_domain])
    hashes = thread_map(
        lambda span: [_file_hash(path) for path in files[span]],
        spans(len(files), _FILES_PER_TASK),
        "Checking files",
    )
    record = [asdict(options), _settings(description), layout, hashes]
    return hashlib.sha256(json.dumps(record).encode()).hexdigest()


def _file_hash(path: Path) -> str | None:
    """Return None for a file that cannot be opened, which its reader will report."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None
