"""What the column logic needs of a table, whichever kind of file it came from."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from dacli.core.arrays import Array
from dacli.ingest.values import Values

LABEL_NAMES = ("label", "class", "target", "y")


class Frame(NamedTuple):
    """The samples of a table."""

    columns: list[Values]
    """Numbers as float64, or texts."""
    rows: Array
    """What `locate` calls each sample."""


class Grid(Protocol):
    @property
    def place(self) -> str:
        """What messages call the table: its path, and its sheet if it has one."""

    @property
    def header(self) -> list[str] | None: ...

    @property
    def width(self) -> int: ...

    @property
    def notes(self) -> tuple[str, ...]: ...

    @property
    def delimiter(self) -> str | None: ...

    @property
    def index_columns(self) -> Collection[int]:
        """The columns that the file declares to be row names."""

    @property
    def coded_columns(self) -> Collection[int]:
        """The columns of numbers that the file declares to be categories."""

    def find_decimal(self, text_columns: Collection[int]) -> str | None:
        """Return the decimal mark, if the first rows of the other columns show it."""

    def parse(self, text_columns: Collection[int], decimal: str) -> Frame:
        """Return the samples, with `text_columns` as texts whatever they hold."""

    def locate(self, index: int, column: int) -> tuple[str, str]:
        """Return where a cell's row is, such as `line 4`, and the cell as written."""


def column_position(name: str | None, width: int) -> int | None:
    """Return the index that a column number from 1, or `last`, stands for."""
    text = (name or "").strip().lower()
    if text == "last":
        return width - 1
    is_number = text.isdecimal() and len(text) < 20
    return int(text) - 1 if is_number and 1 <= int(text) <= width else None
