"""Delimited text as a grid, with the checks of its rows."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice

import numpy as np

from dacli.core.errors import InputError
from dacli.ingest.cells import cell_text, decimal_mark, is_missing, looks_numeric, number
from dacli.ingest.grid import Frame
from dacli.ingest.rows import Row, split_rows
from dacli.ingest.text import Text
from dacli.ingest.values import Values, holds, is_filled, taken, value_at

_DECIMAL_EVIDENCE = 1000
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.I)


@dataclass(frozen=True)
class Sheet:
    """The grid of delimited text."""

    text: Text
    delimiter: str
    header: list[str] | None
    width: int
    head: list[Row]
    """The first rows of data."""
    notes: tuple[str, ...]
    index_columns: tuple[int, ...] = ()
    coded_columns: tuple[int, ...] = ()

    @property
    def place(self) -> str:
        return self.text.place

    def rows(self) -> Iterator[Row]:
        """Yield the rows from the first of data on, empty ones too. Slow but exact."""
        start = self.head[0].line
        return (row for row in split_rows(self.text, self.delimiter) if row.line >= start)

    def locate(self, index: int, column: int) -> tuple[str, str]:
        row = next(islice(self.rows(), index, None))
        return f"{self.text.unit} {row.line}", "".join(row.cells[column : column + 1])

    def find_decimal(self, text_columns: Collection[int]) -> str | None:
        def cells_with(mark: str) -> Iterator[str]:
            every = (pair for row in self.head for pair in enumerate(row.cells))
            marked = (cell for at, cell in every if mark in cell and at not in text_columns)
            return islice(marked, _DECIMAL_EVIDENCE)

        if self.text.delimiter:
            return self.text.decimal
        return decimal_mark([*cells_with("."), *cells_with(",")])

    def parse(self, text_columns: Collection[int], decimal: str) -> Frame:
        """Return the rows that are not empty; the index counts `rows()`."""
        columns = _columns(self, text_columns, decimal)
        kept = reduce(np.logical_or, map(is_filled, columns))
        if not kept.all():
            # A row of "?" is a sample, though its cells are all missing.
            kept[[index for index, row in enumerate(self.rows()) if row.filled]] = True
            columns = [taken(values, kept) for values in columns]
        frame = Frame(columns, np.flatnonzero(kept))
        _refuse_closing_row(self, frame)
        return frame


def _columns(sheet: Sheet, text_columns: Collection[int], decimal: str) -> list[Values]:
    from dacli.ingest.delimited import Delimited

    _check_widths(sheet, sheet.head)
    first = sheet.head[0]
    words = [
        at
        for at, cell in enumerate(first.cells)
        if not is_missing(cell) and number(cell, decimal) is None
    ]
    # Where every row ends in spare delimiters, the text is still regular.
    layout = Delimited(len(first.cells), decimal, text_columns, words)
    columns = layout.read(sheet.text, first.line, sheet.delimiter)
    if columns is None or any(is_filled(spare).any() for spare in columns[sheet.width :]):
        columns = layout.read_rows(_checked_rows(sheet))
    if columns is None:
        raise InputError(f"{sheet.place}: cannot be read as a table; save it again as CSV")
    return columns[: sheet.width]


def _checked_rows(sheet: Sheet) -> Iterator[list[str]]:
    for row in sheet.rows():
        if len(row.cells) != sheet.width:
            _check_widths(sheet, [row])
        yield row.cells


def _refuse_closing_row(sheet: Sheet, frame: Frame) -> None:
    (first, *others), index = frame
    last = cell_text(value_at(first, -1))
    is_apart = len(index) > 1 and index[-1] > index[-2] + 1
    if _TOTAL.fullmatch(last.strip()):
        kind = "a row of totals"
    elif is_apart and len(others) > 1 and _is_remark(last, others):
        kind = "a remark"
    else:
        return
    if holds(first, last).sum() == 1:
        raise InputError(
            f"{sheet.place}, {sheet.locate(index[-1], 0)[0]}: {last[:60]!r} looks like {kind}, "
            f"not a sample; delete the {sheet.text.unit}"
        )


def _is_remark(last: str, others: list[Values]) -> bool:
    return not looks_numeric(last) and not any(is_filled(values)[-1] for values in others)


def _check_widths(sheet: Sheet, rows: Iterable[Row]) -> None:
    for row in rows:
        is_short = len(row.cells) < sheet.width and row.filled
        if is_short or "".join(row.cells[sheet.width :]).strip():
            model = "the header has" if sheet.header else "other rows have"
            raise InputError(
                f"{sheet.place}, {sheet.text.unit} {row.line}: {model} {sheet.width} cells but "
                f"this row has {len(row.cells)}; correct or delete it, and quote cells that hold "
                "a delimiter"
            )
