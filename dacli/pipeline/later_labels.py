"""Target labels from a file, whose ids may have been through a spreadsheet."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.pipeline.roles import require_dataset
from dacli.store.workdir import Workdir

# Spreadsheets save longer numbers as 1.23E+11.
_WHOLE_NUMBER = re.compile(r"0*([0-9]{1,11})(?:\.0+)?")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_CONVERTED = re.compile(
    rf"true|false|(?=.*[0-9])(?:[0-9\s.,:/%$€£()+-]|(?<=[0-9.])[et]|[ap]m|{_MONTH})+", re.IGNORECASE
)


def lasting_ids(ids: Array, rows: Array) -> list[str]:
    """Return these rows' ids in a form that `labels_by_row` knows again after a spreadsheet.

    What would come back as a date or as another number gets an apostrophe in front.
    """
    numbers = Counter(map(_number, ids.tolist()))

    def lasts(id_: str) -> bool:
        number = _number(id_)
        return numbers[number] == 1 or number == id_ if number else not _CONVERTED.fullmatch(id_)

    return [id_ if lasts(id_) else "'" + id_ for id_ in ids[rows].tolist()]


def labels_by_row(path: Path, ids: Array, read_with: Mapping[str, Any] | None = None) -> Array:
    """Return the file's label for each of the target's `ids`, or UNLABELLED.

    `read_with` are the options of `preprocess`, whose names of columns the file may share.
    """
    from dacli.ingest import ReadOptions, read_label_table

    listed = read_label_table(path, ReadOptions(**read_with or {}))
    given = {id_: label for id_, label in listed.items() if label != UNLABELLED}
    rows = rows_of_ids(path, given, ids)
    labels: dict[int, str] = {}
    for id_, label in given.items():
        if label_key(earlier := labels.setdefault(rows[id_], label)) != label_key(label):
            raise InputError(f"{path}: {id_!r} is both {earlier!r} and {label!r}; keep one")
    return np.array([labels.get(row, UNLABELLED) for row in range(len(ids))])


def rows_of_ids(path: Path, given: Collection[str], ids: Array) -> dict[str, int]:
    """Return the place among the target's `ids` of each one that the file gives."""
    row_of = {id_: row for row, id_ in enumerate(ids.tolist())}
    if set(given) - row_of.keys():
        row_of = _other_spellings(ids.tolist()) | row_of
    rows = {id_: row_of.get(id_, row_of.get(_number(id_) or id_)) for id_ in given}
    if strangers := sorted(id_ for id_, row in rows.items() if row is None):
        raise InputError(
            f"{path}: the target has no sample with the id {listing(map(repr, strangers), 3)}; "
            f"its ids are those of `dacli predict`, such as {str(ids[0])!r}"
        )
    return {id_: row for id_, row in rows.items() if row is not None}


def later_labels(
    workdir: Workdir, path: Path, ids: Array, classes: Sequence[str], notes: list[str]
) -> Array:
    """Return `labels_by_row`, under the names that the runs have for them."""
    from dacli.ingest.own_outputs import holds_predictions

    dataset = require_dataset(workdir)
    labels = labels_by_row(path, ids, dataset["options"])
    if holds_predictions(path):
        notes.append(
            f"{path} was written by `predict`; unless its labels were checked by hand, these "
            "figures show agreement with it, not accuracy"
        )
    keys = set(map(label_key, set(labels.tolist()))) - {UNLABELLED}
    if not keys:
        raise InputError(f"{path} holds no label; fill in its column `label`")
    # The file may use the input's names, or the names that `preprocess` gave in their place.
    renamed = dataset["renamed"]
    known = set(map(label_key, classes))
    if keys.isdisjoint(known | set(renamed)):
        raise InputError(
            f"{path} has the labels {listing(map(repr, sorted(keys)))}, and the sources have none "
            f"of them; write {listing(map(repr, classes))}"
        )
    uses_new_names = keys <= known and not keys <= set(renamed)
    if uses_new_names or not (used := sorted(keys & set(renamed))):
        return labels
    pairs = listing(f"{old} to {renamed[old]}" for old in used)
    notes.append(f"{path}: labels were renamed as in preprocess: {pairs}")
    return np.array([renamed.get(label_key(label), label) for label in labels.tolist()])


def _other_spellings(ids: list[str]) -> dict[str, int]:
    """Return the row of each id with an apostrophe, and without leading zeros if that is clear."""
    numbers = list(map(_number, ids))
    counts = Counter(numbers)
    clear = {number: row for row, number in enumerate(numbers) if number and counts[number] == 1}
    return clear | {"'" + id_: row for row, id_ in enumerate(ids)}


def _number(id_: str) -> str | None:
    match = _WHOLE_NUMBER.fullmatch(id_)
    return match[1] if match else None
