"""Delimited text as rows of cells."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from dacli.core.errors import InputError
from dacli.ingest.text import Text

# Where two fit equally well the earlier wins: commas and spaces also occur inside cells.
_DELIMITERS = "\t;|, "
_SNIFFED_ROWS = 50
# Of a very wide table, fewer rows are looked at.
_MOST_CELLS = 50_000
_FEWEST_ROWS = 20


class Row(NamedTuple):
    line: int
    """The number of the line that it starts on."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))


def split_rows(text: Text, delimiter: str) -> Iterator[Row]:
    """Yield every row, empty ones too. A space as the delimiter stands for any run of blanks."""
    lines = text.lines()
    reader = csv.reader(
        (line.replace("\t", " ").strip() + "\n" for line in lines) if delimiter == " " else lines,
        delimiter=delimiter,
        skipinitialspace=True,
    )
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{text.place}, line {line}: a cell does not end; close its quotation mark"
        ) from error


def first_rows(text: Text, delimiter: str, count: int) -> list[Row]:
    """Return up to `count` rows that are not empty, without the spaces around their cells."""
    rows: list[Row] = []
    budget = _MOST_CELLS
    for line, cells in islice((row for row in split_rows(text, delimiter) if row.filled), count):
        rows.append(Row(line, [cell.strip() for cell in cells]))
        budget -= min(len(cells), _MOST_CELLS // _FEWEST_ROWS)
        if budget <= 0:
            break
    return rows


def usual_width(rows: list[Row]) -> int:
    """Return the most frequent number of cells; of equally frequent ones, the largest."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def find_delimiter(text: Text) -> str:
    """Return the delimiter that cuts the most rows into one number of cells."""

    def fit(delimiter: str) -> float:
        try:
            rows = first_rows(text, delimiter, _SNIFFED_ROWS)
        except InputError:
            # Under a wrong delimiter, quoted or long rows can look like an endless cell.
            return 0
        width = usual_width([row for row in rows if len(row.cells) > 1])
        agreeing = sum(len(row.cells) == width for row in rows)
        # One row proves nothing: the name of a lone column may hold a space.
        return agreeing / len(rows) if agreeing > 1 or len(rows) == 1 == agreeing else 0

    return text.delimiter or max(_DELIMITERS, key=fit)


def column_key(name: str) -> str:
    """Return what all spellings of a column's name share."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
