"""Delimited text as rows of cells."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple, TextIO

from dacli.core.errors import InputError
from dacli.ingest.text import Text

# Where two fit equally well the earlier wins: commas and spaces also occur inside cells.
_DELIMITERS = "\t;|, "
_SNIFFED_ROWS = 50
# Of a very wide table, fewer rows are looked at.
_MOST_CELLS = 50_000
_FEWEST_ROWS = 20
# Documents and outlines on maps outgrow the 131,072 characters that the csv module allows.
_LONGEST_CELL = 1 << 24


class Row(NamedTuple):
    line: int
    """The number of the line that it starts on."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))


def split_rows(text: Text, delimiter: str) -> Iterator[Row]:
    """Yield every row, empty ones too. A space as the delimiter stands for any run of blanks."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    lines = text.lines()
    reader = csv.reader(_until_closed(lines, delimiter), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            # Only within quotation marks does the reader look for a line beyond the last.
            if lines.closed:
                raise InputError(
                    f"{text.place}, {text.unit} {line}: a quotation mark is not closed; "
                    "save the table again as CSV"
                )
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{text.place}, line {line}: a cell does not end within {_LONGEST_CELL:,} characters; "
            "close its quotation mark"
        ) from error


def _until_closed(lines: TextIO, delimiter: str) -> Iterator[str]:
    with lines:
        for line in lines:
            yield line.replace("\t", " ").strip() + "\n" if delimiter == " " else line


def first_rows(text: Text, delimiter: str, count: int) -> Iterator[Row]:
    """Yield up to `count` rows that are not empty, without the spaces around their cells."""
    budget = _MOST_CELLS
    for line, cells in islice((row for row in split_rows(text, delimiter) if row.filled), count):
        yield Row(line, [cell.strip() for cell in cells])
        budget -= min(len(cells), _MOST_CELLS // _FEWEST_ROWS)
        if budget <= 0:
            break


def usual_width(rows: list[Row]) -> int:
    """Return the most frequent number of cells; of equally frequent ones, the largest."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def find_delimiter(text: Text) -> str:
    """Return the delimiter that cuts the most rows into one number of cells."""

    def fit(delimiter: str) -> float:
        rows: list[Row] = []
        # Under a wrong delimiter, a quotation mark can seem to be left open.
        with suppress(InputError):
            rows.extend(first_rows(text, delimiter, _SNIFFED_ROWS))
        width = usual_width([row for row in rows if len(row.cells) > 1])
        agreeing = sum(len(row.cells) == width for row in rows)
        # One row proves nothing: the name of a lone column may hold a space.
        return agreeing / len(rows) if agreeing > 1 or len(rows) == 1 == agreeing else 0

    return text.delimiter or max(_DELIMITERS, key=fit)


def column_key(name: str) -> str:
    """Return what all spellings of a column's name share."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())
