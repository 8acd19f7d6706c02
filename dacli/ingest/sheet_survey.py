"""What the workbook reader does not tell: the memory it will take, and formulas without results.

It holds a sheet as a full rectangle, so two cells far apart are enough to exhaust the memory.
"""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from xml.etree import ElementTree as ET

from dacli.core.memory import require_memory

_BYTES_PER_CELL = 130
_BYTES_PER_XML_BYTE = 3
_BLOCK = 4 << 20
_REMEDY = "delete the cells outside the table, or save it as CSV"
_FILLED_CELL = re.compile(rb"""r=["']([A-Z]+)([0-9]+)["'][^<>]{0,200}(?<!/)>""")
# A result that is empty text is marked t="str".
_BLANK_FORMULA = re.compile(
    rb"""<(?![^<>]*t=["']str)[^<>]*?"""
    + _FILLED_CELL.pattern
    + rb"<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?(?:<(?:\w+:)?v ?/>|<v></v>)?</(?:\w+:)?c>"
)


def check_workbook(path: Path, file: IO[bytes]) -> dict[str, str]:
    """Refuse what cannot fit; return, by sheet, a cell whose formula has no result."""
    if file.read(2) != b"PK":
        return {}
    blank_formulas: dict[str, str] = {}
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        require_memory(_BYTES_PER_XML_BYTE * unpacked, str(path), "save it as CSV")
        for name, member in _sheet_members(archive).items():
            width = height = 0
            for block in _blocks(archive, member):
                if cells := _FILLED_CELL.findall(block):
                    columns, rows = {cell[0] for cell in cells}, {cell[1] for cell in cells}
                    width = max(width, *map(_column_number, columns))
                    height = max(height, *map(int, rows))
                    purpose = f"{path}, sheet {name!r}, with {height:,} x {width:,} cells,"
                    require_memory(_BYTES_PER_CELL * width * height, purpose, _REMEDY)
                if b"f>" in block and (formula := _BLANK_FORMULA.search(block)):
                    blank_formulas.setdefault(name, b"".join(formula.groups()).decode())
    return blank_formulas


def _sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    book = ET.fromstring(archive.read("xl/workbook.xml"))
    links = ET.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.attrib["name"]: "xl/" + targets[value].removeprefix("/").removeprefix("xl/")
        for sheet in book.iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value
    }


def _blocks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """Yield pieces that overlap by more than a cell is long."""
    with archive.open(member) as stream:
        block = b""
        while fresh := stream.read(_BLOCK):
            yield (block := block[-(1 << 14) :] + fresh)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(letters[::-1]))
