"""Name the columns of several delimited files alike, and set label, domain and id apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from dacli.core.errors import InputError, listing, unknown_name
from dacli.ingest.frame import find_decimal, parse
from dacli.ingest.options import ReadOptions
from dacli.ingest.rows import column_key
from dacli.ingest.sheet import LABEL_NAMES, Sheet, column_position


@dataclass(frozen=True)
class Roles:
    """The keys of the columns that are treated apart."""

    label: str | None
    domain: str | None
    id: str | None
    categorical: frozenset[str]
    continuous_label: bool


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    names: dict[str, str]
    """Each column's key and its name as written, in the order of the file."""
    decimal: str | None
    """None where the first rows do not show it; a point is then assumed."""
    frame: Any
    """A data frame whose columns are the keys."""

    def cell_error(self, position: int, key: str, problem: str) -> InputError:
        """Return the error for the cell of sample `position`; `problem` follows its text."""
        row = self.sheet.row(self.frame.index[position])
        cell = row.cells[list(self.names).index(key)].strip()
        return InputError(
            f"{self.sheet.path}, line {row.line}, column {self.names[key]!r}: "
            f"{cell[:60]!r} {problem}"
        )


def parse_tables(
    sheets: Sequence[Sheet], options: ReadOptions, needs_label: bool
) -> tuple[list[Table], Roles]:
    names = _column_names(sheets, options)
    roles = _find_roles(sheets, names, options, needs_label)
    tables = []
    for sheet, columns in zip(sheets, names, strict=True):
        for key in (roles.domain, roles.id):
            if key is not None and key not in columns:
                raise InputError(f"{sheet.path}: has no column {key!r}; add it as in other files")
        class_column = None if roles.continuous_label else roles.label
        apart = {class_column, roles.domain, roles.id, *roles.categorical}
        text_columns = {index for index, key in enumerate(columns) if key in apart}
        decimal = options.decimal or find_decimal(sheet, text_columns)
        frame = parse(sheet, text_columns, decimal or ".").set_axis(list(columns), axis=1)
        tables.append(Table(sheet, columns, decimal, frame))
    return tables, roles


def _column_names(sheets: Sequence[Sheet], options: ReadOptions) -> list[dict[str, str]]:
    headless = [sheet for sheet in sheets if sheet.header is None]
    if not headless:
        return [_header_names(sheet) for sheet in sheets]
    if len(headless) < len(sheets):
        headed = next(sheet for sheet in sheets if sheet.header)
        raise InputError(
            f"{headless[0].path}: has no header but {headed.path} has, so their columns cannot "
            "be matched; add the header"
        )
    widest = max(sheets, key=lambda sheet: sheet.width)
    label = column_position(options.label, widest.width)
    names = []
    for sheet in sheets:
        absent = label if sheet.width == widest.width - 1 else None
        numbers = [str(index + 1) for index in range(widest.width) if index != absent]
        if len(numbers) != sheet.width:
            raise InputError(
                f"{sheet.path}: has {sheet.width} columns and {widest.path} has {widest.width}; "
                "give all files the same columns, and --label the number of the label column"
            )
        names.append({number: number for number in numbers})
    return names


def _header_names(sheet: Sheet) -> dict[str, str]:
    names: dict[str, str] = {}
    for index, written in enumerate(sheet.header or ()):
        # The name that pandas gives such a column, and that is in many files it has saved.
        name = written or f"Unnamed: {index}"
        if column_key(name) in names:
            raise InputError(f"{sheet.path}: two columns are called {name!r}; rename one")
        names[column_key(name)] = name
    return names


def _find_roles(
    sheets: Sequence[Sheet], names: list[dict[str, str]], options: ReadOptions, needs_label: bool
) -> Roles:
    known = {key: name for columns in names for key, name in columns.items()}
    every = max((list(columns) for columns in names), key=len)
    path = sheets[0].path

    def find(flag: str, name: str | None) -> str | None:
        if name is None or column_key(name) in known:
            return name and column_key(name)
        if column_key(name) == "last":
            return next((key for key in every[::-1] if not key.startswith("unnamed: ")), None)
        if (position := column_position(name, len(every))) is not None:
            return every[position]
        if sheets[0].header is None:
            raise InputError(
                f"{path}: has no header, so {flag} takes a number from 1 to {len(every)} or last"
            )
        raise InputError(f"{path}: {unknown_name(f'{flag} column', name, known.values())}")

    domain, id_ = find("--domain", options.domain), find("--id", options.id)
    label = find("--label", options.label)
    if label is None:
        usual = [key for key in LABEL_NAMES if key in known and key not in (domain, id_)]
        # Beside a better name, y is a coordinate.
        usual = [key for key in usual if key != "y"] or usual
        if len(usual) > 1 or (needs_label and not usual):
            choices = f"one of {listing([known[key] for key in usual or known], 30)}"
            if sheets[0].header is None:
                choices = f"a number from 1 to {len(every)} or last, as there is no header"
            raise InputError(f"{path}: which column holds the labels? Give --label {choices}")
        label = next(iter(usual), None)
    chosen = [key for key in (label, domain, id_) if key is not None]
    if len(set(chosen)) < len(chosen):
        raise InputError(f"{path}: --label, --domain and --id must name different columns")
    categorical = (find("--categorical", name) for name in options.categorical)
    return Roles(label, domain, id_, frozenset(filter(None, categorical)), options.continuous_label)
