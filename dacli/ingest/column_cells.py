"""One column of one table, and the numbers that it stands for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labels import NO_CLASS, encode
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_map
from dacli.core.recipe import Column
from dacli.ingest.cells import is_missing, number
from dacli.ingest.named_table import Table
from dacli.ingest.rows import column_key
from dacli.ingest.values import Coded

_VALUES_AT_A_TIME = 1 << 17
_TRUTH = {"true": 1.0, "false": 0.0, "": np.nan}
# As C programs print it. Arrow's parser takes these too, where all other cells are plain numbers.
_NOT_A_NUMBER = re.compile(r"[+-]?nan(\(\w*\))?", re.I)


@dataclass(frozen=True)
class Cells:
    """One column of one table."""

    table: Table
    key: str
    values: Array
    """Numbers, or for a column of text each cell's position in `texts`."""
    texts: list[str] | None
    """The distinct cells, a missing value as empty text."""

    def where(self, test: Callable[[str], bool]) -> Array:
        """Mark the cells of text that pass `test`."""
        if self.texts is None:
            return np.zeros(len(self.values), dtype=bool)
        return np.array([bool(text) and test(text) for text in self.texts])[self.values]

    @cached_property
    def filled(self) -> int:
        return int((~np.isnan(self.values) if self.texts is None else self.where(bool)).sum())


def cells_of(table: Table, key: str) -> Cells:
    values = table.columns[key]
    if not isinstance(values, Coded):
        return Cells(table, key, values, None)
    texts = ["" if is_missing(text) else text.strip() for text in values.distinct]
    # A missing value has the code -1, which picks the last text.
    return Cells(table, key, values.codes, [*texts, ""])


def feature_matrix(table: Table, features: Sequence[Column], remedy: str = "") -> Array:
    """Return the samples; `remedy` is added, with the column's name, to a stray word's error."""
    widths = [1 if column["levels"] is None else len(column["levels"]) for column in features]
    size = len(table.rows), sum(widths)
    require_memory(8 * size[0] * size[1], table.grid.place, "give fewer rows or columns")
    matrix = np.zeros(size)
    numbers: dict[int, Array] = {}
    categories = []
    for column, end, width in zip(features, accumulate(widths), widths, strict=True):
        cells, levels = cells_of(table, column_key(column["name"])), column["levels"]
        if levels is None:
            numbers[end - 1] = _numbers(cells, remedy.format(table.names[cells.key]))
        else:
            categories.append((matrix[:, end - width : end], cells, levels))

    def write_numbers(span: slice) -> None:
        # A few rows at a time stay in the cache while they are turned.
        matrix[span, list(numbers)] = np.array([values[span] for values in numbers.values()]).T

    if numbers:
        thread_map(write_numbers, spans(len(matrix), max(_VALUES_AT_A_TIME // len(numbers), 1024)))
    for category in categories:
        _mark_levels(*category)
    return matrix


def _mark_levels(block: Array, cells: Cells, levels: list[str]) -> None:
    if cells.texts is not None:
        codes = encode(np.array(cells.texts, dtype=object), levels)[cells.values]
        known = np.flatnonzero(codes != NO_CLASS)
        block[known, codes[known]] = 1
    # A column with one word, such as x, is a tick, and an empty cell is its absence.
    if len(levels) > 1:
        block[~cells.where(bool)] = np.nan


def label_numbers(table: Table, key: str) -> Array:
    """Return the values of a continuous label, NaN where there is none."""
    return _numbers(cells_of(table, key), ", or choose a label that is a quantity with --label")


def _numbers(cells: Cells, alternative: str) -> Array:
    table, values = cells.table, cells.values
    if cells.texts is not None:
        # One program writes true and false where another writes 1 and 0.
        parsed = [_TRUTH.get(text.lower()) for text in cells.texts]
        if None in parsed:
            parsed = [_number(text, table.decimal) for text in cells.texts]
        is_stray = np.array([value is None for value in parsed])[values]
        if is_stray.any():
            first = int(is_stray.argmax())
            problem = _stray_problem(cells.texts[values[first]], alternative)
            if first == 0 and not is_stray[1:].any():
                problem += "; if this row holds units, delete it"
            raise table.cell_error(first, cells.key, problem)
        values = np.array(parsed, dtype=np.float64)[values]
    if (is_infinite := np.isinf(values)).any():
        problem = "is infinite; write a number, or nothing for a missing value"
        raise table.cell_error(int(is_infinite.argmax()), cells.key, problem)
    return values


def _number(text: str, decimal: str | None) -> float | None:
    if not text or _NOT_A_NUMBER.fullmatch(text):
        return np.nan
    return None if decimal is None and "," in text else number(text, decimal or ".")


def _stray_problem(text: str, alternative: str) -> str:
    marks = [mark for mark in ".," if number(text, mark) is not None]
    if len(marks) == 2:
        return "could have decimals or thousands; add --decimal , or --decimal ."
    if marks:
        return f"needs the decimal mark {marks[0]!r}; use it throughout, with --decimal {marks[0]}"
    return f"is not a number; write a plain number or nothing{alternative}"
