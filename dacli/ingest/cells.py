"""What the text of one feature cell means."""

import math
import re
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal

import numpy as np

MISSING = ("", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")

_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{groups}][0-9]{{3}})+)([{decimal}][0-9]*)?"
        rf"|[{decimal}][0-9]+)(e[+-]?[0-9]+)?|[+-]?inf(inity)?",
        re.I,
    )
    for decimal, groups in {".": ",'\u2019 \xa0\u202f", ",": ".'\u2019 \xa0\u202f"}.items()
}
# The typographic minus, and the wide forms of East Asian keyboards.
_PLAIN_SIGNS = {0x2212: "-"} | {0xFEE0 + ord(sign): sign for sign in "+,-.0123456789"}
_GROUP_MARKS = re.compile(r"[.,'\u2019\s]")
_DRESSED_NUMBER = re.compile(r"[-+(<>~$€£¥'\s]*[0-9][0-9.,'\s]*[-%)$€£¥\s]*(\s[^\W\d]{1,3})?")
_LONGEST_DRESSED = 100
_ERROR = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")
_DATE = re.compile(
    r"([0-9]{1,4}([-/.])[0-9]{1,2}\2[0-9]{1,4}|[0-9]{1,2}[- ][^\W\d]{3,9}[- ][0-9]{2,4}"
    r"|[^\W\d]{3,9} [0-9]{1,2}, [0-9]{4})([T ][0-9]{1,2}:.*)?"
)


def cell_text(value: object, decimal: str = ".") -> str:
    """Return a typed value as it would stand in a text file: 1.0 as `1`, NaN as nothing."""
    if isinstance(value, timedelta):
        value = value.total_seconds()
    if isinstance(value, (float, np.floating)):
        text = "" if math.isnan(value) else str(value).removesuffix(".0")
        return text.replace(".", decimal)
    if isinstance(value, Decimal):
        return f"{value:f}".replace(".", decimal)
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_error(cell: str) -> bool:
    """Tell whether a spreadsheet wrote this for a formula that failed."""
    return _ERROR.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.strip() in MISSING


def number(cell: str, decimal: str) -> float | None:
    """Return the value, also with thousands marks or a closing minus; None for a word."""
    text = cell.strip().translate(_PLAIN_SIGNS)
    if text.endswith("-"):
        text = f"-{text[:-1]}"
    if not _NUMBER[decimal].fullmatch(text):
        return None
    return float(_GROUP_MARKS.sub(lambda mark: "." if mark[0] == decimal else "", text))


def looks_numeric(cell: str) -> bool:
    """Tell whether a cell is meant as a number, be it one like `12%` or `$5` that is not read."""
    return (
        (
            len(cell) <= _LONGEST_DRESSED
            and bool(_DRESSED_NUMBER.fullmatch(cell))
            and not is_date(cell)
        )
        or number(cell, ".") is not None
        or number(cell, ",") is not None
        or is_error(cell)
    )


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that more of the cells need, or None: `12` and `1,234` fit both."""
    needed = {".": 0, ",": 0}
    for cell in cells:
        marks = [mark for mark in needed if number(cell, mark) is not None]
        if len(marks) == 1:
            needed[marks[0]] += 1
    return max(needed, key=needed.__getitem__) if any(needed.values()) else None
