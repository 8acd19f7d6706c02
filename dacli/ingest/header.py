"""Tell the titles, the header and the samples of a text table apart."""

import numpy as np

from dacli.core.arrays import Array
from dacli.ingest.cells import is_missing, looks_numeric, number
from dacli.ingest.grid import LABEL_NAMES, column_position
from dacli.ingest.rows import Row, column_key, usual_width

_TITLE_ROWS = 20
# One row in 20,000 has so many values in order by chance.
_LONG_SCALE = 8
_SHORT_SCALE = 4
_FEWEST_BELOW_SCALE = 10


def table_start(rows: list[Row], label: str | None) -> int:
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
    return not any(map(looks_numeric, row.cells)) and names_numbers(row.cells, body)


def names_numbers(cells: list[str], body: list[Row], ignored: int | None = None) -> bool:
    """Tell whether a word in `cells` stands over a column of numbers."""
    return any(
        _is_word_over_numbers(cell, at, body) for at, cell in enumerate(cells) if at != ignored
    )


def _is_word_over_numbers(cell: str, column: int, body: list[Row]) -> bool:
    if is_missing(cell) or looks_numeric(cell):
        return False
    below = [text for text in _column(body[:20], column) if not is_missing(text)]
    return 2 * sum(map(looks_numeric, below)) > len(below)


def _column(rows: list[Row], column: int) -> list[str]:
    return [row.cells[column] for row in rows if column < len(row.cells)]


def is_header(cells: list[str], body: list[Row], label: str | None) -> bool:
    position = column_position(label, len(cells))
    names = _label_names(label, len(cells))
    # A name that the user gave may be a label too, as in a column `spam` of spam and ham.
    is_given = label is not None and position is None
    if any(
        column_key(cell) in names and (is_given or cell not in _column(body, column))
        for column, cell in enumerate(cells)
    ):
        return True
    if _is_scale(cells, body, position):
        return True
    # Labels have no say from here on, as they must not decide which rows are samples.
    others = {column: cell for column, cell in enumerate(cells) if column != position}
    counted = [cell for cell in others.values() if cell]
    if len(counted) > 2 and counted == list(map(str, range(len(counted)))):
        # The header that pandas writes for a bare matrix, unless whole numbers are the data.
        return not all(cell.isdigit() for row in body for cell in row.cells[1:-1])
    figures = sum(map(looks_numeric, others.values()))
    if names_numbers(cells, body, position):
        # One word among numbers is a stray word, unless it is over the labels or ids.
        words = (_is_word_over_numbers(cell, at, body) for at, cell in others.items())
        return not figures or position is None or sum(words) > 1
    repeats = [cell in _column(body, at) for at, cell in others.items() if not is_missing(cell)]
    return not figures and bool(repeats) and not any(repeats)


def _is_scale(cells: list[str], body: list[Row], position: int | None) -> bool:
    """Tell whether numbers name the columns, as wavelengths, years or pandas's 0, 1, 2 do."""
    columns = [at for at, cell in enumerate(cells) if at != position and cell]
    below = [row.cells for row in body[:_TITLE_ROWS] if len(row.cells) == len(cells)]
    if len(columns) < 2 or len(below) < _FEWEST_BELOW_SCALE:
        return False
    steps = _steps(cells, columns)
    if not _is_in_order(steps):
        return False
    # What stands over the labels is none of them.
    is_named = position is not None and cells[position] not in _column(body, position)
    if is_named and cells == list(map(str, range(len(cells)))):
        return True
    is_even = len(columns) >= _SHORT_SCALE and np.allclose(steps, steps[0])
    return (len(columns) >= _LONG_SCALE or (is_even and is_named)) and not any(
        _is_in_order(_steps(row, columns)) for row in below
    )


def _steps(cells: list[str], columns: list[int]) -> Array:
    """Return the differences between neighbouring cells, NaN beside a word."""
    return np.diff(np.array([number(cells[at].replace(",", "."), ".") for at in columns], float))


def _is_in_order(steps: Array) -> bool:
    return bool((steps > 0).all() or (steps < 0).all())
