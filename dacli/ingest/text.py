"""Text files, whatever their encoding, line ends and compression."""

import gzip
import io
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.ingest.formats import reading

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1250", "cp1251"]
_MEMORY_PER_BYTE = 6
_BLOCK = 64 << 20


@dataclass(frozen=True)
class Text:
    """A file's bytes, kept undecoded because a large table is parsed as a stream."""

    path: Path
    content: bytes
    encoding: str

    def lines(self) -> TextIO:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)

    @property
    def notes(self) -> tuple[str, ...]:
        if self.encoding.startswith("utf"):
            return ()
        return (f"{self.path.name} is not UTF-8 and was read as {self.encoding}.",)


def read_text(path: Path) -> Text:
    from charset_normalizer import from_bytes

    content = _unpacked(path)
    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{path}: not text in a known encoding; save it as UTF-8 text")
    return Text(path, content, "utf_8_sig" if match.encoding == "utf_8" else match.encoding)


def _unpacked(path: Path) -> bytes:
    content = io.BytesIO()
    with reading(path), path.open("rb") as file:
        stream = gzip.open(file) if file.peek(2).startswith(b"\x1f\x8b") else file  # noqa: SIM115
        try:
            while content.write(stream.read(_BLOCK)):
                require_memory(_MEMORY_PER_BYTE * content.tell(), str(path), "give fewer rows")
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the gzip file is cut or damaged; copy it again") from error
    return content.getvalue()
