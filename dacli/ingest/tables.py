"""Domains from tables: one per file, or one per value of the `--domain` column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, class_names, encode
from dacli.core.recipe import Column, TableRecipe
from dacli.ingest.cells import is_error
from dacli.ingest.column_cells import feature_matrix, label_numbers
from dacli.ingest.columns import choose_features
from dacli.ingest.grid import Grid
from dacli.ingest.hidden_labels import refuse_hidden_labels
from dacli.ingest.layout import DataFile
from dacli.ingest.matrices import row_numbers
from dacli.ingest.named_table import Roles, Table, parse_tables
from dacli.ingest.options import ReadOptions
from dacli.ingest.values import as_coded, holds

# The label 1,0 is the label 1, as 1.0 is.
_WHOLE_WITH_COMMA = re.compile(r"^(-?[0-9]+),0+$")


@dataclass(frozen=True)
class Tables:
    domains: list[list[Domain]]
    """The domains of each file."""
    recipe: TableRecipe
    notes: tuple[str, ...]


def read_tables(
    files: Sequence[DataFile], grids: Sequence[Grid], options: ReadOptions, needs_label: bool
) -> Tables:
    tables, roles = parse_tables(grids, options, needs_label)
    if grids[0].header is None and roles.label is not None:
        refuse_hidden_labels(tables, roles.label)
    for table in tables:
        _refuse_second_header(table, roles.label)
    features, notes = choose_features(tables, roles)
    if options.label is None and roles.label is not None:
        notes = (f"The labels are the column {roles.label!r}; --label chooses another.", *notes)
    domains = [
        _split(file, table, feature_matrix(table, features, ", or add --categorical {!r}"), roles)
        for file, table in zip(files, tables, strict=True)
    ]
    return Tables(domains, table_recipe(tables, roles, features), notes)


def table_recipe(tables: Sequence[Table], roles: Roles, features: list[Column]) -> TableRecipe:
    telling = next((table for table in tables if table.decimal), tables[0])
    return TableRecipe(
        features=features,
        has_header=tables[0].grid.header is not None,
        width=max(table.grid.width for table in tables),
        label=roles.label,
        domain=roles.domain,
        id=roles.id,
        delimiter=telling.grid.delimiter,
        decimal=telling.decimal,
    )


def _refuse_second_header(table: Table, label: str | None) -> None:
    """Files that were joined end to end each bring their header."""
    if table.grid.header is None or label not in table.names or len(table.names) < 2:
        return
    rows = np.flatnonzero(holds(table.columns[label], table.names[label]))
    for key, name in zip(table.names, table.grid.header, strict=True):
        if name:
            rows = rows[holds(table.columns[key], name)[rows]]
        if not len(rows):
            return
    raise table.cell_error(int(rows[0]), label, "is part of a second header; delete that row")


def _split(file: DataFile, table: Table, samples: Array, roles: Roles) -> list[Domain]:
    notes = table.grid.notes
    if table.decimal == ",":
        notes += ("Numbers are read with a decimal comma; a point marks thousands.",)
    if roles.label in table.names:
        labels = (_quantities if roles.continuous_label else _texts)(table, roles.label)
    else:
        labels = np.full(len(samples), UNLABELLED)
        column = f"column {roles.label!r}" if roles.label else "label column"
        notes += (f"{file.path.name} has no {column}, so its samples have no labels.",)
    ids = row_numbers(len(samples)) if roles.id is None else filled_texts(table, roles.id)
    domains = []
    for name, rows in _groups(file, table, roles).items():
        if roles.id is not None:
            _check_unique(table, roles.id, ids, np.arange(len(ids))[rows])
        domains.append(Domain(name, samples[rows], ids[rows], labels[rows], notes))
    return domains


def _groups(file: DataFile, table: Table, roles: Roles) -> dict[str, Array | slice]:
    if roles.domain is None:
        return {file.name: slice(None)}
    values = filled_texts(table, roles.domain)
    names = class_names(set(values.tolist()))
    if not file.one_domain:
        codes = encode(values, names)
        return {name: np.flatnonzero(codes == code) for code, name in enumerate(names)}
    if len(names) > 1:
        raise InputError(
            f"{file.path}: holds several domains ({listing(names)}); give it as a plain path, "
            "and --source and --target their names"
        )
    return {file.name: slice(None)}


def _texts(table: Table, key: str) -> Array:
    codes, distinct = as_coded(table.columns[key])
    texts = [text.strip() for text in distinct]
    if table.decimal == ",":
        texts = [_WHOLE_WITH_COMMA.sub(r"\1", text) for text in texts]
    for code, text in enumerate(texts):
        if "\n" in text or is_error(text):
            problem = "spans several lines; close its quotation mark"
            if is_error(text):
                problem = "is the result of a formula that failed; correct it"
            raise table.cell_error(int((codes == code).argmax()), key, problem)
    # An empty cell has the code -1, which picks the last text.
    return np.array([*texts, ""])[codes]


def _quantities(table: Table, key: str) -> Array:
    numbers = label_numbers(table, key)
    return np.where(np.isnan(numbers), UNLABELLED, numbers.astype(str))


def filled_texts(table: Table, key: str) -> Array:
    texts = _texts(table, key)
    if (is_empty := texts == "").any():
        raise table.cell_error(int(is_empty.argmax()), key, "is empty; fill it in")
    return texts


def _check_unique(table: Table, key: str, ids: Array, rows: Array) -> None:
    _, firsts = np.unique(ids[rows], return_index=True)
    if len(firsts) < len(rows):
        problem = "is also the id of an earlier row; make the ids unique or leave out --id"
        raise table.cell_error(int(np.delete(rows, firsts)[0]), key, problem)
