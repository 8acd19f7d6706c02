"""Find the table in delimited text."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from dacli.core.errors import InputError
from dacli.ingest.cells import looks_numeric
from dacli.ingest.formats import has_picture_name
from dacli.ingest.frame import Sheet
from dacli.ingest.grid import Grid
from dacli.ingest.header import is_header, names_numbers, table_start
from dacli.ingest.rows import Row, column_key, find_delimiter, first_rows, usual_width
from dacli.ingest.text import Text

_HEAD_ROWS = 200
_COMMENT = re.compile(r"#+(\s+|$)")


def open_grids(sources: Sequence[Text | Grid], label: str | None) -> list[Grid]:
    """Find the table in each text; `label` is the value of `--label`."""
    grids = [open_sheet(each, label) if isinstance(each, Text) else each for each in sources]
    headless = [grid for grid in grids if isinstance(grid, Sheet) and grid.header is None]
    if len(headless) == len(grids):
        # A delimiter that ends every row must not make an empty column the last one.
        width = max(map(filled_width, headless))
        return [replace(sheet, width=min(sheet.width, width)) for sheet in headless]
    # A header of numbers alone is recognised by another file that has the same names.
    names = {name for grid in grids for name in grid.header or ()}
    return [
        open_sheet(each, label, names) if isinstance(each, Text) and not grid.header else grid
        for each, grid in zip(sources, grids, strict=True)
    ]


def open_named(text: Text, keys: Collection[str]) -> Sheet:
    """Find the table below the row that names the most of these columns."""
    delimiter, rows = _first_rows(text)
    counts = [len({column_key(cell.lstrip("# ")) for cell in row.cells} & {*keys}) for row in rows]
    start = counts.index(max(counts)) if any(counts) else table_start(rows, None)
    return _with_header(text, delimiter, rows, start)


def open_unnamed(text: Text, label: str | None) -> Sheet:
    """Find a table that is expected to have no header; only words over numbers make one."""
    delimiter, rows = _first_rows(text)
    start = table_start(rows, label)
    first, *rest = rows[start:]
    if names_numbers(first.cells, rest) and is_header(first.cells, rest, label):
        return _with_header(text, delimiter, rows, start)
    return _without_header(text, delimiter, rows, start)


def filled_width(sheet: Sheet) -> int:
    """Return the width without the columns at the end that hold nothing."""
    width = 0
    for row in sheet.rows():
        width = max([width, *(at + 1 for at, cell in enumerate(row.cells) if cell.strip())])
        if width >= sheet.width:
            return sheet.width
    return width


def open_sheet(text: Text, label: str | None, known_names: Collection[str] = ()) -> Sheet:
    delimiter, rows = _first_rows(text)
    start = table_start(rows, label)
    first, *rest = rows[start:]
    has_header = set(first.cells) <= set(known_names) or is_header(first.cells, rest, label)
    return (_with_header if has_header else _without_header)(text, delimiter, rows, start)


def _first_rows(text: Text) -> tuple[str, list[Row]]:
    delimiter = find_delimiter(text)
    rows = list(first_rows(text, delimiter, _HEAD_ROWS))
    _refuse_other_content(text, delimiter, rows)
    return delimiter, rows


def _without_header(text: Text, delimiter: str, rows: list[Row], start: int) -> Sheet:
    width = usual_width(rows[start:])
    # With no header below it, a row with gaps is a sample rather than a title.
    start = next((at for at in range(start) if _fills_table(rows[at], width)), start)
    notes = (
        *_title_notes(text, rows, start),
        "There is no header; columns are matched by position.",
    )
    return Sheet(text, delimiter, None, width, rows[start:], notes)


def _with_header(text: Text, delimiter: str, rows: list[Row], start: int) -> Sheet:
    first, *rest = rows[start:]
    if not rest:
        raise InputError(f"{text.place}: a header but no rows; fill it or leave the file out")
    # numpy.savetxt writes its header as a comment.
    header = first.cells
    if comment := _COMMENT.match(header[0]):
        is_own_cell = delimiter == " " and len(header) > usual_width(rest)
        header = header[1:] if is_own_cell else [header[0][comment.end() :], *header[1:]]
    while not header[-1] and len(header) > usual_width(rest):
        header = header[:-1]
    if _has_row_names(text, header, rest):
        header = ["", *header]
    return Sheet(text, delimiter, header, len(header), rest, _title_notes(text, rows, start))


def _has_row_names(text: Text, header: list[str], body: list[Row]) -> bool:
    """Tell R's `write.table`, whose header has no cell over the row names, from a lost name."""
    names = [row.cells[0] for row in body]
    is_one_longer = all(len(row.cells) == len(header) + 1 for row in body)
    if not is_one_longer or len(set(names)) < len(names) or not any(row.cells[-1] for row in body):
        return False
    return (
        names == [str(number + 1) for number in range(len(names))]
        or not any(map(looks_numeric, names))
        or text.lines_from(body[0].line).read(1) == '"'
    )


def _fills_table(row: Row, width: int) -> bool:
    return len(row.cells) == width and any(row.cells[1:]) and not row.cells[0].startswith("#")


def _title_notes(text: Text, rows: list[Row], start: int) -> tuple[str, ...]:
    title = " ".join(rows[0].cells).strip()[:40]
    note = f"Passed over what stands above {text.unit} {rows[start].line}: {title!r}."
    return (*text.notes, note) if start else text.notes


def _refuse_other_content(text: Text, delimiter: str, rows: list[Row]) -> None:
    if not rows:
        raise InputError(f"{text.place}: the file is empty; fill it or leave it out")
    if any("\0" in cell for cell in rows[0].cells):
        raise InputError(f"{text.place}: not a text table; save it as CSV")
    if all(len(row.cells) > 1 and has_picture_name(row.cells[-2]) for row in rows[1:] or rows) and (
        delimiter == " " or usual_width(rows) == 2
    ):
        raise InputError(
            f"{text.place}: names pictures; save it as labels.csv in their folder and give that, "
            "or as a .txt list with lines like 'sketch/donut/1.jpg 93'"
        )
