"""Text files, whatever their encoding, line ends and compression."""

import gzip
import io
import math
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.ingest.files import file_size, open_file
from dacli.ingest.formats import reading

# In order of trust. A table has too few words to tell one Windows code page from another.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MEMORY_PER_BYTE = 3
_MEMORY_PER_CELL = 24
_BLOCK = 16 << 20
_SAMPLE = 1 << 16


@dataclass(frozen=True)
class Text:
    """A file's bytes, kept undecoded because a large table is parsed as a stream."""

    place: str
    content: bytes
    encoding: str
    notes: tuple[str, ...]
    delimiter: str | None = None
    """Known only for text that was made from a workbook, like `decimal`."""
    decimal: str | None = None
    unit: str = "line"

    def lines(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)

    def lines_from(self, number: int) -> TextIO:
        lines = self.lines()
        for _ in range(number - 1):
            lines.readline()
        return lines


def read_text(path: Path, encoding: str | None = None) -> Text:
    try:
        "a".encode(encoding or "utf_8")
    except LookupError:
        raise InputError(f"--encoding {encoding}: unknown; name one such as cp1251") from None
    content = _unpacked(path)
    if not encoding and content.isascii() and b"\0" not in content:
        return Text(str(path), content, "utf_8", ())
    from charset_normalizer import from_bytes

    candidates = [encoding] if encoding else _ENCODINGS
    if encoding and not encoding.lower().startswith("utf"):
        # The flag is about the files that are not Unicode, and others may lie beside them.
        candidates.append("utf_8")
    # No threshold: cells full of symbols are not a sign of the wrong encoding.
    matches = from_bytes(content, cp_isolation=candidates, threshold=math.inf)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    name = next((name for name in (*_ENCODINGS, *sorted(fitting)) if name in fitting), None)
    if name is None:
        raise InputError(f"{path}: not text in {encoding or 'a known encoding'}; save it as UTF-8")
    note = f"{path.name} is not UTF-8 and was read as {name}; --encoding names another."
    notes = () if encoding or name.startswith("utf") else (note,)
    return Text(str(path), content, "utf_8_sig" if name == "utf_8" else name, notes)


def _unpacked(path: Path) -> bytes:
    content = io.BytesIO()
    with reading(path), open_file(path) as file:
        stream = gzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file  # noqa: SIM115
        need = 0.0
        try:
            while block := stream.read(_BLOCK):
                content.write(block)
                need += _memory(block)
                # The rest of the file is taken to be like the part that has been read.
                require_memory(need * file_size(path) / file.tell(), str(path), "give fewer rows")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the gzip file is cut or damaged; copy it again") from error
    return content.getvalue()


def _memory(block: bytes) -> float:
    """Return about what it takes to read this text as a table; short cells take the most."""
    sample = block[:_SAMPLE]
    cells = sum(map(sample.count, b",;|\t\n")) + len(sample.split()) - sample.count(b"\n")
    return len(block) * (_MEMORY_PER_BYTE + _MEMORY_PER_CELL * max(cells, 0) / len(sample))
