"""svmlight files: a label, then `index:value` for each feature that is not zero."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED
from dacli.core.sparse import sparse_samples
from dacli.ingest.matrices import row_numbers
from dacli.ingest.text import Text

_LINE = re.compile(r"\s*([^\s:]+\s+)?(qid:\S+\s+)?[0-9]+:[^\s:,;]+(\s+[0-9]+:\S|\s*$)")
_FEWEST_ROWS = 20


@dataclass(frozen=True)
class _Entries:
    place: str
    labels: list[str]
    counts: list[int]
    """How many entries each row has."""
    indices: Array
    values: Array
    notes: tuple[str, ...]


def is_svmlight(text: Text) -> bool:
    if text.delimiter:
        return False
    rows = (line.partition("#")[0] for line in islice(text.lines(), 100))
    # A row of zeros is a label alone, which shows nothing.
    telling = next((row for row in rows if len(row.split()) > 1 or ":" in row), "")
    return _LINE.match(telling) is not None


def read_svmlight(texts: Sequence[Text], names: Sequence[str]) -> tuple[list[Domain], int]:
    """Return one domain per file, all as wide as the highest index in any; and the first index."""
    files = [_parse(text) for text in texts]
    first = min((int(file.indices.min(initial=1)) for file in files), default=1)
    width = max((int(file.indices.max(initial=1)) for file in files), default=1) + 1 - first
    if first == 0 and (late := _counted_from_one(files, width)):
        raise InputError(
            f"{late.place}: counts features from 1, and another file from 0; save all alike"
        )
    return [
        _domain(name, file, first, width) for name, file in zip(names, files, strict=True)
    ], first


def _counted_from_one(files: Sequence[_Entries], width: int) -> _Entries | None:
    """Find a file that mostly fills the last index and never 0, while another does the reverse."""

    def has(file: _Entries, usual: int, never: int) -> bool:
        is_usual = 2 * np.count_nonzero(file.indices == usual) > max(len(file.labels), _FEWEST_ROWS)
        return bool(is_usual) and never not in file.indices

    if any(has(file, 0, width - 1) for file in files):
        return next((file for file in files if has(file, width - 1, 0)), None)
    return None


def read_new_svmlight(text: Text, name: str, first: int, width: int) -> Domain:
    """Read a file with the features of earlier ones."""
    file = _parse(text)
    if file.indices.min(initial=first) < first:
        raise InputError(
            f"{text.place}: counts features from 0, and the model from 1; save it counted from 1"
        )
    if (last := file.indices.max(initial=0)) >= first + width:
        note = f"Features {first + width} to {last} are not used, as the model has none of them."
        file = replace(file, notes=(*file.notes, note))
    return _domain(name, file, first, width)


def _domain(name: str, file: _Entries, first: int, width: int) -> Domain:
    known = file.indices - first < width
    starts = np.concatenate([[0], known.cumsum()])[np.cumsum([0, *file.counts])]
    columns = file.indices[known] - first
    samples = sparse_samples(starts, columns, file.values[known], width, file.place)
    return Domain(name, samples, row_numbers(len(samples)), np.array(file.labels), file.notes)


def _parse(text: Text) -> _Entries:
    labels, counts, indices, values = [], [], array("q"), array("d")
    notes = dict.fromkeys(text.notes)
    for number, line in enumerate(text.lines(), 1):
        fields = line.partition("#")[0].split()
        if not fields:
            continue
        label, extra, _ = (UNLABELLED if ":" in fields[0] else fields.pop(0)).partition(";")
        if extra:
            notes["What follows ';' in the label field is not used."] = None
        if fields and fields[0].startswith("qid:"):
            notes["The qid field is not used."] = None
            del fields[0]
        row = _row(fields, f"{text.place}, line {number}")
        labels.append(label)
        counts.append(len(row))
        indices.extend(row)
        values.extend(row.values())
    return _Entries(
        text.place, labels, counts, np.asarray(indices), np.asarray(values), tuple(notes)
    )


def _row(fields: list[str], place: str) -> dict[int, float]:
    row: dict[int, float] = {}
    for field in fields:
        index_text, _, value_text = field.partition(":")
        try:
            index, value = int(index_text), float(value_text)
        except ValueError:
            raise InputError(f"{place}: {field!r} is not INDEX:NUMBER; correct it") from None
        if index in row or not 0 <= index < 2**63 or math.isinf(value):
            raise InputError(
                f"{place}: {field!r} has an infinite value, or an index that is repeated or "
                "out of range; correct it"
            )
        row[index] = value
    return row
