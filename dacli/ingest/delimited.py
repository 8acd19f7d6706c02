"""The columns of delimited text, from Arrow's parser, which takes only regular text."""

import csv
import io
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyarrow import csv as arrow_csv

from dacli.ingest.arrow_columns import use_threads, values_of
from dacli.ingest.cells import MISSING
from dacli.ingest.text import Text
from dacli.ingest.values import Coded, Values

_CODED_TEXT = pa.dictionary(pa.int32(), pa.string())
_HEX = re.compile(b"0[xX]")
_TRUTH = {"true", "false"}
_LEAST_BLOCK = 1 << 20
_LARGEST_BLOCK = 1 << 30
_BLOCK_PER_COLUMN = 1 << 12


@dataclass(frozen=True)
class Delimited:
    """What the columns are. Rows have to be `width` cells long, or empty."""

    width: int
    decimal: str
    labels: Collection[int]
    """The columns that stay text, and in which only an empty cell is missing."""
    words: Collection[int]
    """Columns that are known not to hold numbers alone."""

    def read(self, text: Text, first_line: int, delimiter: str) -> list[Values] | None:
        """Return None if the text is not regular."""
        content = text.content
        if not text.encoding.startswith("utf_8"):
            content = content.decode(text.encoding).encode()
        above = re.compile(rb"(?:[^\r\n]*+(?:\r\n?|\n)){%d}" % (first_line - 1)).match(content)
        start, end = above.end() if above else 0, len(content)
        while content[end - 1] in b"\r\n":
            end -= 1
        is_quoted = content.find(b'"', start) >= 0
        # To Arrow, a quotation mark after a space is text, and each space is a delimiter.
        if is_quoted and (delimiter == " " or _spaces_lead_a_quote(content, delimiter)):
            return None
        body: bytes | memoryview = memoryview(content)[start:end]
        if delimiter == " ":
            body = b"\n".join(b" ".join(line.split()) for line in bytes(body).splitlines())
        block = max(_BLOCK_PER_COLUMN * self.width, _LEAST_BLOCK)
        return self._columns(body, delimiter, is_quoted, block)

    def read_rows(self, rows: Iterable[list[str]]) -> list[Values] | None:
        """Write these rows as regular text, and read that."""
        content = io.BytesIO()
        lines = io.TextIOWrapper(content, "utf_8", newline="")
        csv.writer(lines).writerows((row + [""] * self.width)[: self.width] for row in rows)
        lines.flush()
        # A row has to fit in a block, and one of these may be of any length.
        return self._columns(content.getvalue()[:-2], ",", True, _LARGEST_BLOCK)

    def _columns(
        self, body: bytes | memoryview, delimiter: str, is_quoted: bool, block: int
    ) -> list[Values] | None:
        # A quotation mark that is never closed shows by swallowing an added empty row.
        buffer = pa.py_buffer(b"".join([body, b"\n\n"]) if is_quoted else body)
        names = list(map(str, range(self.width)))
        reading = arrow_csv.ReadOptions(
            use_threads=use_threads(), block_size=min(block, _LARGEST_BLOCK), column_names=names
        )
        parsing = arrow_csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=is_quoted, ignore_empty_lines=False
        )

        def parsed(texts: Collection[int], others: Any = None) -> Any:
            return arrow_csv.read_csv(buffer, reading, parsing, self._types(names, texts, others))

        texts = {*self.labels, *self.words}
        try:
            try:
                table = parsed(texts, pa.float64())
            except pa.ArrowInvalid:
                # Arrow would take 0x1F for a whole number.
                numeric = pa.null(), pa.float64(), *([] if _HEX.search(body) else [pa.int64()])
                kinds = enumerate(parsed(texts).schema.types)
                texts = {at for at, kind in kinds if kind not in numeric}
                table = parsed(texts, pa.float64())
        except pa.ArrowInvalid:
            return None
        if is_quoted:
            if table.column(self.width - 1)[-1].as_py():
                return None
            table = table.slice(0, len(table) - 1)
        return [self._values(at, column) for at, column in enumerate(table.columns)]

    def _types(self, names: list[str], texts: Collection[int], others: Any) -> Any:
        """With `others` None, Arrow finds the other columns' types, which takes more memory."""
        types = dict.fromkeys(names if others else (), others)
        # Each column keeps a table of these spellings. One that lacks a spelling is read as text.
        spaces = min(max(10_000 // self.width, 2), 32)
        return arrow_csv.ConvertOptions(
            column_types=types | {names[at]: _CODED_TEXT for at in texts},
            null_values=[" " * count + word for count in range(spaces) for word in MISSING],
            decimal_point=self.decimal,
        )

    def _values(self, at: int, column: Any) -> Values:
        values = values_of(column)
        if not isinstance(values, Coded):
            return values
        missing = ("",) if at in self.labels else MISSING
        names = [None if text in missing else text for text in map(_cleaned, values.distinct)]
        if at not in self.labels and all(name is None or name.lower() in _TRUTH for name in names):
            # Spelled as they come from typed files.
            names = [name and name.capitalize() for name in names]
        return values.renamed(names)


def _spaces_lead_a_quote(content: bytes, delimiter: str) -> bool:
    """Those within a cell or at its end do no harm."""
    starts = "\r\n\ufeff" + delimiter
    # The bytes are turned round, since a pattern is quick only if it starts with fixed text.
    pattern = rb'"  *(?:[%s]|\Z)' % re.escape(starts.encode())
    return b' "' in content and re.search(pattern, content[::-1]) is not None


def _cleaned(text: str) -> str:
    """Fixed-width exports fill their cells up with NUL."""
    return text.lstrip(" ").rstrip("\0").replace("\r\n", "\n").replace("\r", "\n")
