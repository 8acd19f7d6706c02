"""Tables as aligned text, Markdown, LaTeX and CSV. In each, users' text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_GAP = "   "
# Control characters, and those that reorder a line, would act on the terminal.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<|~$&#]|^>|:(?=\w+:)")
_LATEX = {char: "\\" + char for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"$\rightarrow$",
    "±": r"$\pm$",
    # After a line break these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
}
# What pdfLaTeX stops at without packages: all but most Latin letters, and some punctuation.
_BEYOND_PDFLATEX = re.compile(
    "(?:[^\x00-\u017e\u0218-\u021b\u2013\u2014\u2018\u2019\u201c\u201d\u2026€]"
    "|[«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])+"
)
_FORMULA = re.compile(r"'*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"[+-][0-9]*\.?[0-9]+(e[+-]?[0-9]+)?", re.IGNORECASE)


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    """One letter per column: l or r."""

    def text(self) -> str:
        lines = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

        def padded(cell: str, width: int, side: str) -> str:
            space = " " * (width - _width(cell))
            return cell + space if side == "l" else space + cell

        joined = (_GAP.join(map(padded, line, widths, self.align)).rstrip() for line in lines)
        return "\n".join(line for line in joined if line)

    def markdown(self) -> str:
        lines = [[markdown_text(cell) for cell in row] for row in (self.header, *self.rows)]
        lines.insert(1, [":--" if side == "l" else "--:" for side in self.align])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def latex(self) -> str:
        header, *rows = (
            " & ".join(map(latex_text, row)) + r" \\" for row in (self.header, *self.rows)
        )
        start = rf"\begin{{tabular}}{{{self.align}}}"
        return "\n".join([start, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"])


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def latex_text(text: str) -> str:
    # macOS stores an accent apart from its letter, which pdfLaTeX cannot set.
    composed = unicodedata.normalize("NFC", printable(text))
    # Two hyphens would be set as a dash.
    escaped = re.sub("-(?=-)", "-{}", "".join(_LATEX.get(char, char) for char in composed))
    return _BEYOND_PDFLATEX.sub(_letters_or_codes, escaped)


def _letters_or_codes(match: re.Match[str]) -> str:
    """XeLaTeX and LuaLaTeX, which define `\\Umathchar`, get the letters; pdfLaTeX their codes."""
    codes = "".join(f"[U+{ord(char):04X}]" for char in match[0])
    return rf"{{\ifdefined\Umathchar {match[0]}\else {codes}\fi}}"


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    """Join rows whose text cells have been through `spreadsheet_text`."""
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(rows)
    return buffer.getvalue()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in visible)
