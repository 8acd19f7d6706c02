"""Delimited text as a data frame, with the checks that pandas does not make."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from dacli.core.errors import InputError
from dacli.ingest.cells import MISSING, decimal_mark, looks_numeric
from dacli.ingest.rows import Row, split_rows
from dacli.ingest.text import Text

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

    def parse(self, text_columns: Collection[int], decimal: str) -> Any:
        return _parse(self, text_columns, decimal)


def _parse(sheet: Sheet, text_columns: Collection[int], decimal: str) -> Any:
    """Return the data frame of the rows that are not empty, its index counting `sheet.rows()`."""
    import pandas as pd

    _check_widths(sheet, sheet.head)
    # One column to spare shows rows that are too long, which pandas would cut or shift.
    columns = range(max(sheet.width, *(len(row.cells) for row in sheet.head)) + 1)
    lines = sheet.text.lines_from(sheet.head[0].line)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            frame = pd.read_csv(
                lines,
                sep=r"\s+" if sheet.delimiter == " " else sheet.delimiter,
                names=columns,
                index_col=False,
                dtype=dict.fromkeys(text_columns, object),
                keep_default_na=False,
                na_values={at: [""] if at in text_columns else MISSING for at in columns},
                decimal=decimal,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        _check_widths(sheet, sheet.rows())
        raise InputError(
            f"{sheet.place}: a quotation mark is not closed, or rows end in spare delimiters; "
            "save the table again as CSV"
        ) from error
    if frame.shape[1] > len(frame):
        # A copy joins the columns into blocks, or each step below is taken per column.
        frame = frame.copy()
    is_filled = frame.notna()
    kept = is_filled.any(axis=1)
    if not kept.all():
        # A row of "?" is a sample, though pandas shows it like an empty one.
        kept |= frame.index.isin([index for index, row in enumerate(sheet.rows()) if row.filled])
    is_filled = is_filled[kept].to_numpy()
    # pandas pads a short row, so a gap in the last column calls for a closer look.
    if is_filled[:, sheet.width :].any() or not is_filled[:, sheet.width - 1].all():
        _check_widths(sheet, sheet.rows())
    frame = (frame if kept.all() else frame[kept]).iloc[:, : sheet.width]
    _refuse_closing_row(sheet, frame)
    return frame


def _refuse_closing_row(sheet: Sheet, frame: Any) -> None:
    first, index = frame[0], frame.index
    last = str(first.iloc[-1])
    if _TOTAL.fullmatch(last.strip()):
        kind = "a row of totals"
    elif len(frame) > 1 and index[-1] > index[-2] + 1 and _is_remark(frame.iloc[-1]):
        kind = "a remark"
    else:
        return
    if (first == last).sum() == 1:
        raise InputError(
            f"{sheet.place}, {sheet.locate(index[-1], 0)[0]}: {last[:60]!r} looks like {kind}, "
            f"not a sample; delete the {sheet.text.unit}"
        )


def _is_remark(row: Any) -> bool:
    return len(row) > 2 and not looks_numeric(str(row.iloc[0])) and row.iloc[1:].isna().all()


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
