"""Lay label tables over domains of pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.ingest.files import is_folder
from dacli.ingest.label_table import add_label
from dacli.ingest.layout import Part, PictureFolder
from dacli.ingest.mentions import Sample, find_mentions
from dacli.ingest.options import ReadOptions
from dacli.ingest.picture_lists import read_labels


def with_table_labels(parts: Sequence[Part], options: ReadOptions) -> tuple[list[Part], list[str]]:
    """Give pictures the labels of their tables, and none if those do not list them."""
    folders = [part for part in parts if isinstance(part, PictureFolder) and part.label_tables]
    given: dict[str, dict[int, str]] = {folder.name: {} for folder in folders}
    keys: dict[Path, set[str]] = {}
    notes = []
    for table in dict.fromkeys(table for folder in folders for table in folder.label_tables):
        labels = read_labels(table, options)
        keys[table] = set(map(label_key, set(labels.values()))) - {UNLABELLED}
        users = [folder for folder in folders if table in folder.label_tables]
        samples = (sample for folder in users for sample in _samples(folder, table.parent))
        found = find_mentions(labels, samples, str(table))
        for name, sample in found.items():
            subject = f"{table}: {sample.domain}/{sample.id}"
            add_label(given[sample.domain], sample.position, labels[name], subject)
        if strangers := [repr(name) for name in labels if name not in found]:
            # A table beside lists may be meant for other lists.
            if not found and is_folder(users[0].path):
                raise InputError(
                    f"{table}: none of its files ({listing(strangers, 3)}) is among the pictures; "
                    f"write them like {users[0].ids[0]!r}"
                )
            notes.append(
                f"{table.name} names pictures that were not found: {listing(strangers, 3)}."
            )
    laid: dict[Part, Part] = {
        folder: _labelled(folder, given[folder.name], keys) for folder in folders
    }
    return [laid.get(part, part) for part in parts], notes


def _samples(folder: PictureFolder, table_folder: Path) -> Iterator[Sample]:
    """Yield the pictures below the table, or all if it lies apart from them."""
    below = [index for index, file in enumerate(folder.files) if file.is_relative_to(table_folder)]
    for index in below or range(len(folder.files)):
        yield Sample(folder.name, index, folder.ids[index], str(folder.files[index].absolute()))


def _labelled(
    folder: PictureFolder, given: dict[int, str], keys: dict[Path, set[str]]
) -> PictureFolder:
    known = set().union(*(keys[table] for table in folder.label_tables))
    if not given and not known.isdisjoint(map(label_key, set(folder.labels))):
        # The table is for other domains, and this one has the same labels by its folders.
        return folder
    labels = tuple(given.get(index, UNLABELLED) for index in range(len(folder.ids)))
    tables = listing(dict.fromkeys(table.name for table in folder.label_tables))
    note = (
        f"The labels are those of {tables}, which lists {len(given):,} of {len(labels):,} pictures"
    )
    replaced = sorted(set(folder.labels) - {UNLABELLED})
    note += f"; they replace {listing(replaced, 3)}." if replaced else "."
    return replace(folder, labels=labels, notes=(*folder.notes, note))
