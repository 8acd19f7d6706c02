"""The sheets of a workbook as delimited text, so that one set of rules reads both."""

import csv
import io
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from dacli.core.errors import InputError, unknown_name
from dacli.ingest.cells import cell_text, decimal_mark
from dacli.ingest.files import open_file
from dacli.ingest.formats import decoding, reading
from dacli.ingest.options import ReadOptions
from dacli.ingest.sheet_survey import check_workbook
from dacli.ingest.text import Text

_DELIMITER = "\x1f"
_DECIMAL_ROWS = 200


@dataclass(frozen=True)
class Worksheet:
    name: str
    text: Text
    cells: int
    blank_formula: str | None
    """A cell whose formula was saved without a result, and which therefore reads as empty."""


def read_workbook(path: Path, options: ReadOptions) -> list[Worksheet]:
    """Return the sheet that `--sheet` names, or else each visible one that is not empty."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with reading(path):
        file = open_file(path)
    with file, decoding(path, "save it again as .xlsx, without a password"):
        blank_formulas = check_workbook(path, file)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        every = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in every if each.visible == SheetVisibleEnum.Visible]
        if (wanted := options.sheet) is not None:
            known = {each.name.strip().casefold(): each.name for each in every}
            if wanted.strip().casefold() not in known:
                raise InputError(f"{path}: {unknown_name('sheet', wanted, known.values())}")
            names = [known[wanted.strip().casefold()]]
        sheets = []
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            if sheet.start is not None:
                text = _as_text(f"{path}, sheet {name!r}", sheet, options.decimal)
                size = sheet.height * sheet.width
                sheets.append(Worksheet(name, text, size, blank_formulas.get(name)))
    if not sheets:
        raise InputError(f"{path}: no sheet to read holds anything; fill it or leave it out")
    return sheets


def _as_text(place: str, sheet: Any, decimal: str | None) -> Text:
    rows = sheet.to_python(preserve_errors=True)
    _fill_merged(rows, sheet)
    # Only numbers that were typed as text can have a decimal comma; the others follow them.
    head = chain.from_iterable(rows[:_DECIMAL_ROWS])
    decimal = decimal or decimal_mark({cell for cell in head if isinstance(cell, str)})
    content = io.StringIO()
    content.write("\n" * sheet.start[0])
    writer = csv.writer(content, delimiter=_DELIMITER, lineterminator="\n")
    mark = decimal or "."
    # The writer itself spells a fraction with a point, and most cells are such.
    writer.writerows(
        [
            cell if mark == "." and type(cell) is float and cell % 1 else _cell(cell, mark)
            for cell in row
        ]
        for row in rows
    )
    return Text(place, content.getvalue().encode(), "utf_8", (), _DELIMITER, decimal, "row")


def _fill_merged(rows: list[list[Any]], sheet: Any) -> None:
    """Repeat a cell in each of the rows that it spans, as a reader of the sheet would."""
    first_row, first_column = sheet.start
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        spanned = rows[top - first_row : bottom - first_row + 1] if top >= first_row else []
        if left == right and 0 <= (column := left - first_column) < sheet.width:
            for row in spanned:
                row[column] = spanned[0][column]


def _cell(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, str):
        # Kept on one line, so that a line's number is its row's.
        return " ".join(cell.splitlines())
    if (error := getattr(cell, "value", None)) is not None:
        return "" if error == "#N/A" else error
    return cell_text(cell, decimal)
