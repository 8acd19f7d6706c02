"""The cells of a sheet as a data frame, with the checks that pandas does not make."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Any

from dacli.core.errors import InputError
from dacli.ingest.cells import MISSING, decimal_mark
from dacli.ingest.rows import Row
from dacli.ingest.sheet import Sheet

_DECIMAL_EVIDENCE = 1000
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.I)


def find_decimal(sheet: Sheet, text_columns: Collection[int]) -> str | None:
    """Return the decimal mark, if the first rows of the features show it."""

    def cells_with(mark: str) -> Iterator[str]:
        every = (pair for row in sheet.head for pair in enumerate(row.cells))
        marked = (cell for column, cell in every if mark in cell and column not in text_columns)
        return islice(marked, _DECIMAL_EVIDENCE)

    return decimal_mark([*cells_with("."), *cells_with(",")])


def parse(sheet: Sheet, text_columns: Collection[int], decimal: str) -> Any:
    """Return the data frame of the rows that are not empty, its index counting `sheet.rows()`."""
    import pandas as pd

    _check_widths(sheet, sheet.head)
    # One column to spare shows rows that are too long, which pandas would cut or shift.
    columns = range(max(sheet.width, *(len(row.cells) for row in sheet.head)) + 1)
    lines = sheet.text.lines()
    for _ in range(sheet.head[0].line - 1):
        lines.readline()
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
            f"{sheet.path}: a quotation mark is not closed, or rows end in spare delimiters; "
            "save the table again as CSV"
        ) from error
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
    _refuse_total_row(sheet, frame)
    return frame


def _refuse_total_row(sheet: Sheet, frame: Any) -> None:
    first = frame[0]
    last = str(first.iloc[-1])
    if _TOTAL.fullmatch(last.strip()) and (first == last).sum() == 1:
        raise InputError(
            f"{sheet.path}, line {sheet.row(frame.index[-1]).line}: {last!r} looks like a row "
            "of totals, not a sample; delete the line"
        )


def _check_widths(sheet: Sheet, rows: Iterable[Row]) -> None:
    for row in rows:
        is_short = len(row.cells) < sheet.width and row.filled
        if is_short or "".join(row.cells[sheet.width :]).strip():
            model = "the header has" if sheet.header else "other rows have"
            raise InputError(
                f"{sheet.path}, line {row.line}: {model} {sheet.width} cells but this row has "
                f"{len(row.cells)}; correct or delete it, and quote cells that hold a delimiter"
            )
