"""What the user asks to have read, and how."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from dacli.core.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """The flags of `preprocess` that decide what is read."""

    size: tuple[int, int] = (128, 84)
    """Width and height that pictures are resized to."""
    label: str | None = None
    domain: str | None = None
    id: str | None = None
    relabel: tuple[tuple[str, str], ...] = ()
    """Pairs (old, new), applied after the `labels` of a `dataset.yaml`."""
    skip_unreadable: bool = False
    encoding: str | None = None
    """For tables that are neither Unicode nor Windows-1252."""
    decimal: str | None = None
    """`.` or `,`, for tables whose numbers do not show which of them is the decimal mark."""
    categorical: tuple[str, ...] = ()
    """Columns to read as categories although they look like numbers or ids."""
    samples_in: str | None = None
    """`rows` or `columns`, for matrices whose shape does not show where the samples lie."""
    continuous_label: bool = False
    """A table's label is a quantity, to be read as its columns of numbers are."""
    sheet: str | None = None
    """The sheet of a workbook to read."""
    exclude: str | None = None
    """The path of a file that names samples to leave out."""
    drop: tuple[str, ...] = ()
    """Columns that are not to be features."""

    def __post_init__(self) -> None:
        if min(self.size) < 3:
            raise InputError(f"--size must be at least 3x3, got {self.size[0]}x{self.size[1]}")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal must be '.' or ',', got {self.decimal!r}")
        if self.samples_in not in (None, "rows", "columns"):
            raise InputError(f"--samples-in must be rows or columns, got {self.samples_in!r}")


@dataclass(frozen=True)
class Input:
    """One file or folder of the command line."""

    path: Path
    name: str | None = None
    """From NAME=PATH; without it the domain is named after the file or folder."""
    one_domain: bool = False
    """Given as `--source PATH` or `--target PATH`, so it is exactly one domain."""

    @property
    def is_one_domain(self) -> bool:
        return self.one_domain or self.name is not None


def parse_size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*(\d{1,6})\s*[xX\u00d7]\s*(\d{1,6})\s*", text)
    if sides is None:
        raise InputError(f"--size {text}: write it as WIDTHxHEIGHT, such as 128x84")
    return int(sides[1]), int(sides[2])


def parse_input(text: str) -> Input:
    """Read `PATH` or `NAME=PATH`; an existing path that holds `=` is a path."""
    name, equals, path = text.partition("=")
    if text and (not equals or os.path.lexists(text)):
        return Input(Path(text))
    if not name.strip() or not path:
        raise InputError(f"{text!r} is neither a path nor NAME=PATH")
    # Shells do not all expand a tilde that follows "=".
    return Input(Path(os.path.expanduser(path)), name.strip())  # noqa: PTH111 (never raises)
