"""Name the columns of several tables alike, and set label, domain and id apart."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing, unknown_name
from dacli.ingest.grid import LABEL_NAMES, Grid, column_position
from dacli.ingest.options import ReadOptions
from dacli.ingest.rows import column_key
from dacli.ingest.values import Coded, Values


@dataclass(frozen=True)
class Roles:
    """The keys of the columns that are treated apart."""

    label: str | None
    domain: str | None
    id: str | None
    categorical: frozenset[str]
    dropped: frozenset[str]
    continuous_label: bool


@dataclass(frozen=True)
class Table:
    grid: Grid
    names: dict[str, str]
    """Each column's key and its name as written, in the order of the file."""
    decimal: str | None
    """None where the first rows do not show it; a point is then assumed."""
    columns: dict[str, Values]
    rows: Array
    """What the grid calls each sample."""

    def cell_error(self, position: int, key: str, problem: str) -> InputError:
        """Return the error for the cell of sample `position`; `problem` follows its text."""
        row, cell = self.grid.locate(self.rows[position], list(self.names).index(key))
        return InputError(
            f"{self.grid.place}, {row}, column {self.names[key]!r}: {cell.strip()[:60]!r} {problem}"
        )


def parse_tables(
    grids: Sequence[Grid], options: ReadOptions, needs_label: bool | None
) -> tuple[list[Table], Roles]:
    """Read the grids; with `needs_label` None, no column is taken for the label."""
    names = _column_names(grids, options)
    roles = _find_roles(grids, names, options, needs_label)
    class_column = None if roles.continuous_label else roles.label
    apart = {class_column, roles.domain, roles.id, *roles.categorical, *roles.dropped}
    tables = []
    for grid, columns in zip(grids, names, strict=True):
        for key in (roles.domain, roles.id):
            if key is not None and key not in columns:
                raise InputError(f"{grid.place}: has no column {key!r}; add it as in other files")
        tables.append(parse_table(grid, columns, apart, options.decimal))
    _refuse_open_points(tables)
    return tables, roles


def parse_table(
    grid: Grid,
    names: dict[str, str],
    text_keys: Collection[str | None],
    decimal: str | None,
    usual_decimal: str | None = None,
) -> Table:
    """Read the cells; `usual_decimal` holds where neither `decimal` nor the cells say more."""
    text_columns = {index for index, key in enumerate(names) if key in text_keys}
    decimal = decimal or grid.find_decimal(text_columns) or usual_decimal
    columns, rows = grid.parse(text_columns, decimal or ".")
    return Table(grid, names, decimal, dict(zip(names, columns, strict=True)), rows)


def _refuse_open_points(tables: Sequence[Table]) -> None:
    """Beside a like file with decimal commas, `1.234` alone could be either number."""
    with_commas = {table.grid.delimiter: table for table in tables if table.decimal == ","}
    for table in tables:
        other = with_commas.get(table.grid.delimiter)
        if other is None or table.decimal or table.grid.delimiter is None:
            continue
        for key, column in table.columns.items():
            if isinstance(column, Coded):
                continue
            if (has_point := np.modf(np.abs(column))[0] > 0).any():
                problem = (
                    f"could have decimals or thousands, as {other.grid.place} has decimal commas; "
                    "add --decimal , for thousands, or save both files alike"
                )
                raise table.cell_error(int(has_point.argmax()), key, problem)


def _column_names(grids: Sequence[Grid], options: ReadOptions) -> list[dict[str, str]]:
    headless = [grid for grid in grids if grid.header is None]
    if not headless:
        return [header_names(grid) for grid in grids]
    if len(headless) < len(grids):
        headed = next(grid for grid in grids if grid.header)
        raise InputError(
            f"{headless[0].place}: has no header but {headed.place} has, so their columns cannot "
            "be matched; add the header"
        )
    widest = max(grids, key=lambda grid: grid.width)
    label = column_position(options.label, widest.width)
    names = []
    for grid in grids:
        absent = label if grid.width == widest.width - 1 else None
        numbers = [str(index + 1) for index in range(widest.width) if index != absent]
        if len(numbers) != grid.width:
            raise InputError(
                f"{grid.place}: has {grid.width} columns and {widest.place} has {widest.width}; "
                "give all files the same columns, and --label the number of the label column"
            )
        names.append({number: number for number in numbers})
    return names


def header_names(grid: Grid) -> dict[str, str]:
    names: dict[str, str] = {}
    for index, written in enumerate(grid.header or ()):
        # The name that pandas gives such a column, and that is in many files it has saved.
        name = written or f"Unnamed: {index}"
        if column_key(name) in names:
            raise InputError(f"{grid.place}: two columns are called {name!r}; rename one")
        names[column_key(name)] = name
    return names


def _find_roles(
    grids: Sequence[Grid],
    names: list[dict[str, str]],
    options: ReadOptions,
    needs_label: bool | None,
) -> Roles:
    known = {key: name for columns in names for key, name in columns.items()}
    every = max((list(columns) for columns in names), key=len)
    path = grids[0].place

    def find(flag: str, name: str | None) -> str | None:
        if name is None or column_key(name) in known:
            return name and column_key(name)
        if column_key(name) == "last":
            return next((key for key in every[::-1] if not key.startswith("unnamed: ")), None)
        if (position := column_position(name, len(every))) is not None:
            return every[position]
        if grids[0].header is None:
            raise InputError(
                f"{path}: has no header, so {flag} takes a number from 1 to {len(every)} or last"
            )
        raise InputError(f"{path}: {unknown_name(f'{flag} column', name, known.values())}")

    domain, id_ = find("--domain", options.domain), find("--id", options.id)
    label = find("--label", options.label)
    dropped = frozenset(filter(None, (find("--drop", name) for name in options.drop)))
    if label is None and needs_label is not None:
        usual = [key for key in LABEL_NAMES if key in known and key not in (domain, id_, *dropped)]
        # Beside a better name, y is a coordinate.
        usual = [key for key in usual if key != "y"] or usual
        if len(usual) > 1 or (needs_label and not usual):
            choices = f"one of {listing([known[key] for key in usual or known], 30)}"
            if grids[0].header is None:
                choices = f"a number from 1 to {len(every)} or last, as there is no header"
            raise InputError(f"{path}: which column holds the labels? Give --label {choices}")
        label = next(iter(usual), None)
    chosen = [key for key in (label, domain, id_, *dropped) if key is not None]
    if len(set(chosen)) < len(chosen):
        raise InputError(f"{path}: --label, --domain, --id and --drop must name different columns")
    categorical = [find("--categorical", name) for name in options.categorical]
    for grid, columns in zip(grids, names, strict=True):
        categorical += map(list(columns).__getitem__, grid.coded_columns)
    forced = frozenset(filter(None, categorical))
    return Roles(label, domain, id_, forced, dropped, options.continuous_label)
