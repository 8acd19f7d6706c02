"""Open a file that holds tables, be it text, a workbook or Parquet."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dacli.core.errors import InputError, listing
from dacli.ingest.formats import PARQUET_SUFFIXES, is_workbook, suffix_of
from dacli.ingest.frame import Sheet
from dacli.ingest.grid import LABEL_NAMES
from dacli.ingest.layout import DataFile
from dacli.ingest.options import ReadOptions
from dacli.ingest.rows import Row, column_key, find_delimiter, split_rows
from dacli.ingest.sheet import open_sheet
from dacli.ingest.text import Text, read_text
from dacli.ingest.typed_grid import TypedGrid
from dacli.ingest.workbook import Worksheet, read_workbook


def open_sources(
    file: DataFile, options: ReadOptions, wanted: Collection[str] = ()
) -> dict[str, Text | TypedGrid]:
    """Return the file's tables, by their domains' names.

    Of a workbook's sheets, those with a `wanted` column, or else with the labels, come first.
    """
    if suffix_of(file.path) in PARQUET_SUFFIXES:
        from dacli.ingest.parquet import read_parquet

        return {file.name: read_parquet(file.path)}
    if not is_workbook(file.path):
        return {file.name: read_text(file.path, options.encoding)}
    sheets = read_workbook(file.path, options)
    chosen = _choose(file, sheets, options.label, wanted) if len(sheets) > 1 else sheets
    for sheet in chosen:
        if sheet.blank_formula:
            raise InputError(
                f"{sheet.text.place}, cell {sheet.blank_formula}: its formula has no saved result; "
                "open the workbook in a spreadsheet program and save it"
            )
    texts = [sheet.text for sheet in chosen]
    if others := [sheet.name for sheet in sheets if sheet not in chosen]:
        note = f"Sheets passed over, as they have other columns: {listing(others)}."
        texts[0] = replace(texts[0], notes=(f"{note} --sheet chooses one.",))
    names = [sheet.name.strip() for sheet in chosen] if len(chosen) > 1 else [file.name]
    return dict(zip(names, texts, strict=True))


def read_rows(path: Path, encoding: str | None = None) -> Iterator[Row]:
    """Yield the rows of a small table as text, empty ones too."""
    file = DataFile(path.name, path, one_domain=True)
    (source,) = open_sources(file, ReadOptions(encoding=encoding)).values()
    if isinstance(source, Text):
        yield from split_rows(source, find_delimiter(source))
        return
    yield Row(0, source.header)
    for row in range(source.height):
        yield Row(row + 1, [source.locate(row, column)[1] for column in range(source.width)])


def _choose(
    file: DataFile, sheets: list[Worksheet], label: str | None, wanted: Collection[str]
) -> list[Worksheet]:
    """Return the main sheet and those with its columns."""
    tables: dict[Worksheet, Sheet] = {}
    for sheet in sheets:
        # A sheet of remarks need not be a table at all.
        with suppress(InputError):
            tables[sheet] = open_sheet(sheet.text, label)
    keys = {sheet: _keys(table) for sheet, table in tables.items()}
    marks = set(wanted or ([column_key(label)] if label else LABEL_NAMES))
    marked = [sheet for sheet in tables if keys[sheet] & marks]
    main = max(marked or sheets, key=lambda sheet: sheet.cells)
    columns = keys.get(main, set())
    alike = [sheet for sheet in tables if 2 * len(keys[sheet] & columns) >= len(columns) > 0]
    if unlike := [sheet for sheet in marked if sheet not in alike]:
        raise InputError(
            f"{file.path}: the sheets {main.name!r} and {unlike[0].name!r} hold different tables; "
            "choose one with --sheet NAME"
        )
    if len(alike) > 1 and file.one_domain:
        raise InputError(
            f"{file.path}: holds several tables ({listing(sheet.name for sheet in alike)}) where "
            "one is needed; choose it with --sheet NAME, or save it as a file of its own"
        )
    return alike or [main]


def _keys(table: Sheet) -> set[str]:
    if table.header is None:
        # Without names, sheets are alike if they are as wide, or lack just the label.
        return {f"{width} wide" for width in (table.width, table.width + 1)}
    return set(map(column_key, table.header)) - {""}
