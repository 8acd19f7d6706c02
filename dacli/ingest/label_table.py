"""Small tables that name samples: by an id or a file, and mostly with a label."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED, label_key
from dacli.ingest.files import file_size
from dacli.ingest.formats import (
    has_picture_name,
    reading,
    refuse_unsupported,
)
from dacli.ingest.options import ReadOptions
from dacli.ingest.rows import Row

_Key = TypeVar("_Key")

_FILE_COLUMNS = ("file", "filename", "filepath", "path", "image", "imagename", "imagepath")
_ID_COLUMNS = ("id", *_FILE_COLUMNS, "picture", "imageid")
_LABEL_COLUMNS = ("label", "labels", "class", "category", "target")
_ROWS_ABOVE_HEADER = 50
# dacli's CSV output puts an apostrophe before what a spreadsheet would run as a formula.
_FORMULA_GUARD = re.compile(r"^'(?='*[=+\-@])")


def is_id_heading(text: str) -> bool:
    return _heading(text) in _ID_COLUMNS


def read_label_table(path: Path, options: ReadOptions | None = None) -> dict[str, str]:
    """Return each id's label, or UNLABELLED. The columns may be named as in the data."""
    options = options or ReadOptions()
    ids, labels = _given(options.id) + _ID_COLUMNS, _given(options.label) + _LABEL_COLUMNS
    return _read_labels(path, None, ids, labels, with_domain=False)


def read_picture_labels(path: Path, options: ReadOptions) -> dict[str, str]:
    """Return the same by file; a column `domain` becomes the start of its path."""
    ids = _given(options.id) or _FILE_COLUMNS + _ID_COLUMNS
    labels = _given(options.label) or _LABEL_COLUMNS
    return _read_labels(path, options.encoding, ids, labels, with_domain=True)


def read_id_column(path: Path, encoding: str | None) -> list[str] | None:
    """Return the ids of a table, after their domains; None for lines of text without a header."""
    rows = (row for row in _rows(path, encoding) if not row.cells[0].lstrip().startswith("#"))
    for header in islice(rows, _ROWS_ABOVE_HEADER):
        column = _column(path, header, _ID_COLUMNS)
        if column is not None and header.filled > 1:
            domain = _column(path, header, ("domain",))
            return [_name(path, row, column, domain) for row in rows]
    return None


def add_label(labels: dict[_Key, str], key: _Key, label: str, subject: str) -> None:
    earlier = labels.get(key, UNLABELLED)
    if earlier and label and label_key(earlier) != label_key(label):
        raise InputError(f"{subject} is both {earlier!r} and {label!r}; keep one")
    labels[key] = earlier or label


def _read_labels(
    path: Path,
    encoding: str | None,
    id_names: Sequence[str],
    label_names: Sequence[str],
    with_domain: bool,
) -> dict[str, str]:
    rows = _rows(path, encoding)
    for header in rows:
        id_at, label_at = _column(path, header, id_names), _column(path, header, label_names)
        if id_at is not None and label_at is not None:
            break
        is_file = [has_picture_name(cell.strip()) for cell in header.cells]
        if sorted(is_file) == [False, True]:
            # Two columns need no header, or none that is understood.
            id_at, label_at, rows = is_file.index(True), is_file.index(False), chain([header], rows)
            with_domain = False
            break
    else:
        raise InputError(
            f"{path}: no header with the columns {id_names[0]} and {label_names[0]}; add one, or "
            "name them with --id and --label in preprocess"
        )
    domain_at = _column(path, header, ("domain",)) if with_domain else None
    width = len(header.cells)
    labels: dict[str, str] = {}
    for row in rows:
        place = f"{path}, line {row.line}"
        name, label = _name(path, row, id_at, domain_at), _cell(path, row, label_at)
        if "".join(row.cells[width:]).strip():
            raise InputError(
                f"{place}: the header has {width} cells but this row has {len(row.cells)}; "
                "correct or delete it, and quote cells that hold a delimiter"
            )
        if not name:
            raise InputError(f"{place}: the id is empty; fill it in or delete the row")
        add_label(labels, name, label, f"{place}: {name!r}")
    return labels


def _rows(path: Path, encoding: str | None) -> Iterator[Row]:
    from dacli.ingest.sources import read_rows

    with reading(path):
        file_size(path)
    refuse_unsupported(path)
    return (row for row in read_rows(path, encoding) if row.filled)


def _given(name: str | None) -> tuple[str, ...]:
    return () if name is None else (_heading(name),)


def _heading(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell.casefold())


def _column(path: Path, header: Row, names: Sequence[str]) -> int | None:
    """Return the place of the first of `names` that the header has."""
    headings = list(map(_heading, header.cells))
    name = next((name for name in names if name in headings), None)
    if name and headings.count(name) > 1:
        raise InputError(f"{path}, line {header.line}: {name} is repeated; keep one")
    return None if name is None else headings.index(name)


def _name(path: Path, row: Row, id_at: int, domain_at: int | None) -> str:
    name = _cell(path, row, id_at)
    domain = "" if domain_at is None else _cell(path, row, domain_at)
    is_whole = not (domain and name) or domain in re.split(r"[/\\]", name)[:-1]
    return name if is_whole else f"{domain}/{name}"


def _cell(path: Path, row: Row, column: int) -> str:
    text = row.cells[column].strip() if column < len(row.cells) else ""
    if "\n" in text:
        raise InputError(
            f"{path}, line {row.line}: a cell spans several lines; close its quotation mark"
        )
    return _FORMULA_GUARD.sub("", text)
