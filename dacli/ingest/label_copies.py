"""Catch a column that is the label in another form, and would hand the target's to the methods."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.ingest.column_cells import Cells
from dacli.ingest.named_table import Table

_FEWEST_ROWS = 20
# Where values seldom repeat, each fits one label by chance.
_ROWS_PER_VALUE = 5
_FIRST_ROWS = 200
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LABEL_LIKE = re.compile(r"(label|class|target)([\s_.]?(names?|code|text))?", re.I)


def label_codes(tables: Sequence[Table], label: str | None) -> dict[str, Array]:
    """Number the label cells of each table that has them, by its place; -1 is an empty cell."""
    return {
        table.grid.place: table.frame[label].factorize()[0]
        for table in tables
        if label in table.names
    }


def gives_labels(column: Sequence[Cells], codes: Mapping[str, Array]) -> bool:
    """Tell whether, in some table, each value of the column goes with one label alone."""
    for cells in column:
        if (labels := codes.get(cells.table.grid.place)) is None:
            continue
        # The first rows settle it for nearly every column.
        if _values_of_one_label(cells.values[:_FIRST_ROWS], labels[:_FIRST_ROWS]) is None:
            continue
        count = _values_of_one_label(cells.values, labels)
        labelled = np.count_nonzero(labels >= 0)
        if count and labels.max() > 0 and labelled >= max(_FEWEST_ROWS, _ROWS_PER_VALUE * count):
            return True
    return False


def is_named_like(name: str, label_name: str) -> bool:
    """`species_code` is named like the label `species`, and `class_name` like any label."""
    fewer, more = sorted((_words(name), _words(label_name)), key=len)
    return (bool(fewer) and fewer <= more) or _LABEL_LIKE.fullmatch(name) is not None


def _words(name: str) -> set[str]:
    return set(_WORD.findall(_CAMEL_HUMP.sub(" ", name).casefold()))


def _values_of_one_label(values: Array, labels: Array) -> int | None:
    """Count the distinct values of the labelled rows; None if one of them has two labels."""
    values, labels = values[labels >= 0], labels[labels >= 0]
    _, firsts, places = np.unique(values, return_index=True, return_inverse=True)
    return len(firsts) if (labels[firsts][places] == labels).all() else None
