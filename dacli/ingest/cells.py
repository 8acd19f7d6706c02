"""What the text of one feature cell means."""

import re
from collections.abc import Iterable

MISSING = ("", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A", "<NA>")
_MISSING_KEYS = {text.lower() for text in MISSING}

_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(([0-9]+|[1-9][0-9]{{0,2}}([{groups}][0-9]{{3}})+)([{decimal}][0-9]*)?"
        rf"|[{decimal}][0-9]+)(e[+-]?[0-9]+)?|[+-]?inf(inity)?",
        re.I,
    )
    for decimal, groups in {".": ",'\u2019 \xa0\u202f", ",": ".'\u2019 \xa0\u202f"}.items()
}
_GROUP_MARKS = re.compile(r"[.,'\u2019\s]")
_DRESSED_NUMBER = re.compile(r"[-+(<>~$€£¥'\s]*[0-9][0-9.,'\s]*[-%)$€£¥\s]*(\s[^\W\d]{1,3})?")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING_KEYS


def number(cell: str, decimal: str) -> float | None:
    """Return the value, also with thousands marks or a typographic minus; None for a word."""
    text = cell.strip().replace("\u2212", "-")
    if not _NUMBER[decimal].fullmatch(text):
        return None
    return float(_GROUP_MARKS.sub(lambda mark: "." if mark[0] == decimal else "", text))


def looks_numeric(cell: str) -> bool:
    """Tell whether a cell is meant as a number, be it one like `12%` or `$5` that is not read."""
    return (
        _DRESSED_NUMBER.fullmatch(cell) is not None
        or number(cell, ".") is not None
        or number(cell, ",") is not None
    )


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the mark that more of the cells need; None if `1,234` is all there is to go by."""
    needed = {".": 0, ",": 0}
    has_comma = False
    for cell in cells:
        marks = [mark for mark in needed if number(cell, mark) is not None]
        has_comma |= bool(marks) and "," in cell
        if len(marks) == 1:
            needed[marks[0]] += 1
    if has_comma and not any(needed.values()):
        return None
    return "," if needed[","] > needed["."] else "."
