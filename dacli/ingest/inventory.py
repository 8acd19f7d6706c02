"""Find and fingerprint the files of a call, without decoding any."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dacli.core.errors import InputError
from dacli.core.parallel import spans, thread_map, use_jobs
from dacli.ingest.description import Description
from dacli.ingest.discovery import find_layouts
from dacli.ingest.files import file_size, is_file
from dacli.ingest.formats import suffix_of
from dacli.ingest.hashes import file_hash
from dacli.ingest.layout import Layout, Part, PictureFolder
from dacli.ingest.options import Input, ReadOptions
from dacli.ingest.overlay import with_table_labels

if TYPE_CHECKING:
    from dacli.ingest.exclusion import Exclusion

_FILES_PER_TASK = 64
_SMALL_FILE = 1 << 17


class Survey(NamedTuple):
    options: ReadOptions
    parts: tuple[Part, ...]
    description: Description | None
    notes: tuple[str, ...]
    file_hashes: Mapping[Path, str | None]
    digest: str
    """Changes with the options, names, layout and bytes, never with times or the location."""
    exclusion: "Exclusion | None" = None
    """What `--exclude` names besides the pictures that `parts` already lack."""

    @property
    def files(self) -> set[Path]:
        """All that is read, with the lists and tables that name pictures."""
        folders = [part for part in self.parts if isinstance(part, PictureFolder)]
        beside = [each.path for each in (*folders, self.description, self.exclusion) if each]
        tables = [table for folder in folders for table in folder.label_tables]
        return {*self.file_hashes, *beside, *tables}


def survey(inputs: Sequence[Input], options: ReadOptions) -> Survey:
    """Return what `read_dataset` will read."""
    if not inputs:
        raise InputError("nothing to read; give a folder of pictures, or one table per domain")
    layouts = find_layouts(inputs, options)
    found = [part for layout in layouts for part in layout.parts]
    parts, table_notes = with_table_labels(found, options)
    exclusion = None
    if options.exclude is not None:
        from dacli.ingest.exclusion import Exclusion

        parts, exclusion = Exclusion.read(Path(options.exclude), options.encoding).of_pictures(
            parts
        )
    description = _shared_description(layouts)
    files = [path for part in parts for path in _files(part)]
    hashes = _hashes(files)
    record = [_chosen(options), _settings(description), list(map(_outline, parts)), hashes]
    if exclusion:
        record.append(exclusion.names)
    return Survey(
        options,
        tuple(parts),
        description,
        notes=(*(note for layout in layouts for note in layout.notes), *table_notes),
        file_hashes=dict(zip(files, hashes, strict=True)),
        digest=hashlib.sha256(json.dumps(record).encode()).hexdigest(),
        exclusion=exclusion,
    )


def _chosen(options: ReadOptions) -> dict[str, object]:
    """Keep stored digests true: they lack the later options, and a file counts by its content."""
    chosen = asdict(options)
    del chosen["exclude"]
    for later in ("sheet", "drop"):
        if not chosen[later]:
            del chosen[later]
    return chosen


def _shared_description(layouts: list[Layout]) -> Description | None:
    found = [layout.description for layout in layouts if layout.description]
    for other in found[1:]:
        if _settings(other) != _settings(found[0]):
            raise InputError(f"{found[0].path} and {other.path} differ; keep one of them")
    return found[0] if found else None


def _settings(description: Description | None) -> object:
    return description and (description.sources, description.target, description.labels)


def _files(part: Part) -> Sequence[Path]:
    return part.files if isinstance(part, PictureFolder) else [part.path]


def _outline(part: Part) -> list[object]:
    if isinstance(part, PictureFolder):
        return [part.name, part.ids, part.labels]
    return [part.name, suffix_of(part.path), part.one_domain]


def _hashes(files: Sequence[Path]) -> list[str | None]:
    # On small files, threads spend more time in handing over to each other than in hashing.
    with use_jobs(1) if _are_small(files) else nullcontext():
        batches = thread_map(
            lambda span: list(map(file_hash, files[span])),
            spans(len(files), _FILES_PER_TASK),
            "Checking files",
        )
    return list(chain.from_iterable(batches))


def _are_small(files: Sequence[Path]) -> bool:
    sample = filter(is_file, files[::_FILES_PER_TASK])
    return all(file_size(path) < _SMALL_FILE for path in sample)
