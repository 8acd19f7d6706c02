"""One delimited file: where its table starts, what its columns are called, and its cells."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from dacli.core.errors import InputError
from dacli.ingest.cells import MISSING, decimal_mark, is_missing, looks_numeric
from dacli.ingest.formats import has_picture_name
from dacli.ingest.rows import Row, column_key, find_delimiter, first_rows, split_rows, usual_width
from dacli.ingest.text import Text

LABEL_NAMES = ("label", "class", "target", "y")

_HEAD_ROWS = 200
_DECIMAL_EVIDENCE = 1000
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.I)
_COMMENT = re.compile(r"#+(\s+|$)")


@dataclass(frozen=True)
class Sheet:
    text: Text
    delimiter: str
    header: list[str] | None
    width: int
    head: list[Row]
    """The first rows of data."""
    notes: tuple[str, ...]

    @property
    def path(self) -> Path:
        return self.text.path

    def rows(self) -> Iterator[Row]:
        """Yield the rows from the first of data on, as `parse` numbers them. Slow but exact."""
        start = self.head[0].line
        return (row for row in split_rows(self.text, self.delimiter) if row.line >= start)

    def row(self, index: int) -> Row:
        return next(islice(self.rows(), index, None))


def open_sheets(texts: Sequence[Text], label: str | None) -> list[Sheet]:
    """Find the table in each text; `label` is the value of `--label`."""
    sheets = [_open(text, label, set()) for text in texts]
    names = {name for sheet in sheets for name in sheet.header or ()}
    if names:
        # A header of numbers alone is recognised by another file that has the same names.
        return [sheet if sheet.header else _open(sheet.text, label, names) for sheet in sheets]
    # A delimiter that ends every row must not make an empty column the last one.
    width = max(map(_filled_width, sheets))
    return [replace(sheet, width=min(sheet.width, width)) for sheet in sheets]


def _filled_width(sheet: Sheet) -> int:
    width = 0
    for row in sheet.rows():
        width = max([width, *(at + 1 for at, cell in enumerate(row.cells) if cell.strip())])
        if width >= sheet.width:
            return sheet.width
    return width


def _open(text: Text, label: str | None, known_names: set[str]) -> Sheet:
    delimiter = find_delimiter(text)
    rows = first_rows(text, delimiter, _HEAD_ROWS)
    _refuse_other_content(text, delimiter, rows)
    start = _table_start(rows)
    notes = text.notes
    if start:
        title = " ".join(rows[0].cells).strip()[:40]
        notes += (f"Passed over what stands above line {rows[start].line}: {title!r}.",)
    first, *rest = rows[start:]
    if not (known_names.issuperset(first.cells) or _is_header(first.cells, rest, label)):
        notes += ("There is no header; columns are matched by position.",)
        return Sheet(text, delimiter, None, usual_width(rows[start:]), rows[start:], notes)
    if not rest:
        raise InputError(f"{text.path}: a header but no rows; fill it or leave the file out")
    # numpy.savetxt writes its header as a comment.
    header = first.cells
    if comment := _COMMENT.match(header[0]):
        is_own_cell = delimiter == " " and len(header) > usual_width(rest)
        header = header[1:] if is_own_cell else [header[0][comment.end() :], *header[1:]]
    while not header[-1] and len(header) > usual_width(rest):
        header = header[:-1]
    return Sheet(text, delimiter, header, len(header), rest, notes)


def _refuse_other_content(text: Text, delimiter: str, rows: list[Row]) -> None:
    if not rows:
        raise InputError(f"{text.path}: the file is empty; fill it or leave it out")
    if any("\0" in cell for cell in rows[0].cells):
        raise InputError(f"{text.path}: not a text table; save it as CSV")
    if all(len(row.cells) > 1 and has_picture_name(row.cells[-2]) for row in rows[1:] or rows) and (
        delimiter == " " or usual_width(rows) == 2
    ):
        raise InputError(
            f"{text.path}: lists of picture files are not read; sort the pictures into "
            "DOMAIN/LABEL/ folders and give those"
        )


def _table_start(rows: list[Row]) -> int:
    """Return how many rows are titles, comments or remarks."""
    width = usual_width(rows[len(rows) // 2 :])
    fullest = max(row.filled for row in rows[len(rows) // 2 :])
    for index, row in enumerate(rows[:-1]):
        below = rows[index + 1]
        is_sparse = 2 * row.filled <= fullest and not looks_numeric(row.cells[0])
        is_comment = row.cells[0].startswith("#") and row.filled not in (width, width + 1)
        # A title can be as wide as a row, but then the header is still to come.
        is_above_header = (
            (len(row.cells) != width or row.filled < below.filled or row.cells[0][:1] == "#")
            and _names_numbers(below.cells, rows[index + 2 :])
            and not any(map(looks_numeric, below.cells))
        )
        has_figures = len(row.cells) == width and any(map(looks_numeric, row.cells))
        if not (is_comment or is_above_header or (is_sparse and not has_figures)):
            return index
    return len(rows) - 1


def _names_numbers(cells: list[str], body: list[Row], ignored: int | None = None) -> bool:
    """Tell whether a word in `cells` stands over a column of numbers."""
    for column, cell in enumerate(cells):
        if column != ignored and not is_missing(cell) and not looks_numeric(cell):
            below = [text for text in _column(body[:20], column) if not is_missing(text)]
            if 2 * sum(map(looks_numeric, below)) > len(below):
                return True
    return False


def _column(rows: list[Row], column: int) -> list[str]:
    return [row.cells[column] for row in rows if column < len(row.cells)]


def _is_header(cells: list[str], body: list[Row], label: str | None) -> bool:
    position = column_position(label, len(cells))
    # "y" is too common as a value to prove a header.
    names = {column_key(label)} if label and position is None else set(LABEL_NAMES) - {"y"}
    if any(
        column_key(cell) in names and cell not in _column(body, column)
        for column, cell in enumerate(cells)
    ):
        return True
    # Labels have no say from here on, as they must not decide which rows are samples.
    others = {column: cell for column, cell in enumerate(cells) if column != position}
    counted = [cell for cell in others.values() if cell]
    if len(counted) > 2 and counted == list(map(str, range(len(counted)))):
        # The header that pandas writes for a bare matrix, unless whole numbers are the data.
        return not all(cell.isdigit() for row in body for cell in row.cells[1:-1])
    figures = sum(map(looks_numeric, others.values()))
    if _names_numbers(cells, body, position):
        # One word among numbers is a stray word, unless it is over the labels or ids.
        words = sum(_names_numbers([""] * at + [cell], body) for at, cell in others.items())
        return words > 1 or not figures or position is None
    return not figures and not any(cell in _column(body, at) for at, cell in others.items() if cell)


def column_position(name: str | None, width: int) -> int | None:
    """Return the index that a column number from 1, or `last`, stands for."""
    text = (name or "").strip().lower()
    if text == "last":
        return width - 1
    return int(text) - 1 if text.isdecimal() and 1 <= int(text) <= width else None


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

    _check_widths(sheet, iter(sheet.head))
    # One column to spare shows rows that are too long, which pandas would cut or shift.
    spare = max(sheet.width, *(len(row.cells) for row in sheet.head))
    lines = sheet.text.lines()
    for _ in range(sheet.head[0].line - 1):
        lines.readline()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", pd.errors.ParserWarning)
            frame = pd.read_csv(
                lines,
                sep=r"\s+" if sheet.delimiter == " " else sheet.delimiter,
                names=range(spare + 1),
                index_col=False,
                dtype=dict.fromkeys(text_columns, object),
                keep_default_na=False,
                na_values={at: [""] if at in text_columns else MISSING for at in range(spare + 1)},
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
    if not kept.any():
        raise InputError(f"{sheet.path}: every row is empty; fill it or leave the file out")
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


def _check_widths(sheet: Sheet, rows: Iterator[Row]) -> None:
    for row in rows:
        is_short = len(row.cells) < sheet.width and row.filled
        if is_short or "".join(row.cells[sheet.width :]).strip():
            model = "the header has" if sheet.header else "other rows have"
            raise InputError(
                f"{sheet.path}, line {row.line}: {model} {sheet.width} cells but this row has "
                f"{len(row.cells)}; correct or delete it, and quote cells that hold a delimiter"
            )
