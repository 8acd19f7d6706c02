"""Catch a column that is the label in another form, and would hand the target's to the methods."""

import re
from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.ingest.column_cells import Cells
from dacli.ingest.named_table import Table
from dacli.ingest.values import as_coded

_FEWEST_ROWS = 20
# Where values seldom repeat, each fits one label by chance.
_ROWS_PER_VALUE = 5
_SAMPLED_ROWS = 5000
_WORD = re.compile(r"[^\W_]+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LABEL_LIKE = re.compile(r"(label|class|target)([\s_.]?(names?|code|text))?", re.I)


class LabelCheck:
    def __init__(self, tables: Sequence[Table], label: str | None) -> None:
        self._labelled: dict[str, tuple[Array, Array]] = {}
        """The labelled rows and their labels' codes, by the place of their table."""
        for table in (table for table in tables if label in table.names):
            codes, distinct = as_coded(table.columns[label or ""])
            rows = np.flatnonzero(codes >= 0)
            if len(distinct) > 1 and len(rows) >= _FEWEST_ROWS:
                self._labelled[table.grid.place] = rows, codes[rows]

    def is_given_by(self, column: Sequence[Cells]) -> bool:
        """Tell whether, in some table, each value of the column goes with one label alone."""
        for cells in (cells for cells in column if cells.table.grid.place in self._labelled):
            rows, codes = self._labelled[cells.table.grid.place]
            # A sample of the rows settles it for nearly every column.
            steps = len(rows) // _SAMPLED_ROWS + 1, 1
            if all(_decide(cells.values[rows[::step]], codes[::step]) for step in steps):
                return True
        return False


def is_named_like(name: str, label_name: str) -> bool:
    """`kind_code` is named like the label `kind` or `kind_a`, and `class_name` like any label."""
    fewer, more = sorted((_words(name), _words(label_name)), key=len)
    is_part = bool(fewer) and {*fewer} <= {*more}
    is_sibling = len(fewer) > 1 and fewer[:-1] == more[:-1]
    return is_part or is_sibling or _LABEL_LIKE.fullmatch(name) is not None


def _words(name: str) -> list[str]:
    return _WORD.findall(_CAMEL_HUMP.sub(" ", name).casefold())


def _decide(values: Array, labels: Array) -> bool:
    distinct, places = np.unique(values, return_inverse=True)
    if _ROWS_PER_VALUE * len(distinct) > len(values):
        return False
    label_of = np.empty(len(distinct), labels.dtype)
    label_of[places] = labels
    return bool((label_of[places] == labels).all())
