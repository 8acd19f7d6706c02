"""One delimited file: where its table starts, and whether it has a header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from dacli.core.errors import InputError
from dacli.ingest.cells import is_missing, looks_numeric
from dacli.ingest.formats import has_picture_name
from dacli.ingest.rows import Row, column_key, find_delimiter, first_rows, split_rows, usual_width
from dacli.ingest.text import Text

LABEL_NAMES = ("label", "class", "target", "y")

_HEAD_ROWS = 200
_TITLE_ROWS = 20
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
        """Yield the rows from the first of data on, empty ones too. Slow but exact."""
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
    start = _table_start(rows, label)
    first, *rest = rows[start:]
    if not (known_names.issuperset(first.cells) or _is_header(first.cells, rest, label)):
        width = usual_width(rows[start:])
        # With no header below it, a row with gaps is a sample rather than a title.
        start = next((at for at in range(start) if _fills_table(rows[at], width)), start)
        notes = (*_title_notes(rows, start), "There is no header; columns are matched by position.")
        return Sheet(text, delimiter, None, width, rows[start:], text.notes + notes)
    if not rest:
        raise InputError(f"{text.path}: a header but no rows; fill it or leave the file out")
    # numpy.savetxt writes its header as a comment.
    header = first.cells
    if comment := _COMMENT.match(header[0]):
        is_own_cell = delimiter == " " and len(header) > usual_width(rest)
        header = header[1:] if is_own_cell else [header[0][comment.end() :], *header[1:]]
    while not header[-1] and len(header) > usual_width(rest):
        header = header[:-1]
    return Sheet(text, delimiter, header, len(header), rest, text.notes + _title_notes(rows, start))


def _fills_table(row: Row, width: int) -> bool:
    return len(row.cells) == width and any(row.cells[1:]) and not row.cells[0].startswith("#")


def _title_notes(rows: list[Row], start: int) -> tuple[str, ...]:
    title = " ".join(rows[0].cells).strip()[:40]
    return (f"Passed over what stands above line {rows[start].line}: {title!r}.",) if start else ()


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


def _table_start(rows: list[Row], label: str | None) -> int:
    """Return how many rows are titles, comments or remarks."""
    width = usual_width(rows[len(rows) // 2 :])
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        names_label = not _label_names(label, width).isdisjoint(map(column_key, row.cells))
        if names_label and len(row.cells) == width and _is_all_names(row, rows[index + 1 :]):
            return index
    fullest = max(row.filled for row in rows[len(rows) // 2 :])
    for index, row in enumerate(rows[:-1]):
        below = rows[index + 1]
        is_sparse = 2 * row.filled <= fullest and not looks_numeric(row.cells[0])
        is_comment = row.cells[0].startswith("#") and row.filled not in (width, width + 1)
        # A title can be as wide as a row, but then the header is still to come.
        is_above_header = (
            len(row.cells) != width or row.filled < below.filled or row.cells[0][:1] == "#"
        ) and _is_all_names(below, rows[index + 2 :])
        has_figures = len(row.cells) == width and any(map(looks_numeric, row.cells))
        if not (is_comment or is_above_header or (is_sparse and not has_figures)):
            return index
    return len(rows) - 1


def _label_names(label: str | None, width: int) -> set[str]:
    """Return the names that mark a header; `y` is too common as a value to be one."""
    is_name = label is not None and column_position(label, width) is None
    return {column_key(label or "")} if is_name else set(LABEL_NAMES) - {"y"}


def _is_all_names(row: Row, body: list[Row]) -> bool:
    return not any(map(looks_numeric, row.cells)) and _names_numbers(row.cells, body)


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
    names = _label_names(label, len(cells))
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
    repeats = [cell in _column(body, at) for at, cell in others.items() if not is_missing(cell)]
    return not figures and bool(repeats) and not any(repeats)


def column_position(name: str | None, width: int) -> int | None:
    """Return the index that a column number from 1, or `last`, stands for."""
    text = (name or "").strip().lower()
    if text == "last":
        return width - 1
    return int(text) - 1 if text.isdecimal() and 1 <= int(text) <= width else None
