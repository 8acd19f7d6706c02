"""A new table, read into the features of earlier ones. Nothing is decided anew."""

from dataclasses import replace

import numpy as np

from dacli.core.domain import Domain
from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.core.recipe import Column, Recipe, TableRecipe
from dacli.ingest.column_cells import cells_of, feature_matrix
from dacli.ingest.columns import has_id_name
from dacli.ingest.frame import Sheet
from dacli.ingest.grid import LABEL_NAMES, Grid
from dacli.ingest.matrices import row_numbers
from dacli.ingest.named_table import Table, header_names, parse_table
from dacli.ingest.rows import column_key
from dacli.ingest.sheet import filled_width, open_named, open_unnamed
from dacli.ingest.tables import filled_texts
from dacli.ingest.text import Text


def read_new_table(
    name: str, source: Text | Grid, recipe: Recipe, decimal: str | None = None
) -> Domain:
    plan = recipe.get("table") or _numbered(recipe["shape"][0])
    keys = [column_key(column["name"]) for column in plan["features"]]
    if plan["has_header"]:
        grid = open_named(source, keys) if isinstance(source, Text) else source
        names = _by_name(grid, plan)
    else:
        grid = open_unnamed(source, plan["label"]) if isinstance(source, Text) else source
        grid, names = _by_position(grid, plan)
    numbers = {key for key, each in zip(keys, plan["features"], strict=True) if not each["levels"]}
    is_plain_text = isinstance(source, Text) and source.delimiter is None
    usual = plan["decimal"] if is_plain_text and grid.delimiter == plan["delimiter"] else None
    table = parse_table(grid, names, names.keys() - numbers, decimal, usual)
    samples = feature_matrix(table, plan["features"])
    ids = filled_texts(table, plan["id"]) if plan["id"] in names else row_numbers(len(samples))
    notes = (*grid.notes, *_notes(table, plan, keys))
    return Domain(name, samples, ids, np.full(len(samples), UNLABELLED), notes)


def _numbered(width: int) -> TableRecipe:
    """Return the recipe of a table that holds a bare matrix."""
    return TableRecipe(
        features=[Column(name=str(index + 1), levels=None) for index in range(width)],
        has_header=False,
        width=width,
        label=None,
        domain=None,
        id=None,
        delimiter=None,
        decimal=None,
    )


def _by_name(grid: Grid, plan: TableRecipe) -> dict[str, str]:
    names = header_names(grid)
    wanted = {column_key(column["name"]): column["name"] for column in plan["features"]}
    if missing := [repr(name) for key, name in wanted.items() if key not in names]:
        others = [name for key, name in names.items() if key not in wanted]
        instead = f" (it has {listing(others, 5)})" if others else ""
        raise InputError(
            f"{grid.place}: lacks the column{'s' * (len(missing) > 1)} {listing(missing)}"
            f"{instead}; give it a header with the columns that the model was fitted on"
        )
    return names


def _by_position(grid: Grid, plan: TableRecipe) -> tuple[Grid, dict[str, str]]:
    """Name the columns by their numbers in the earlier files, some of which may be absent."""
    every = [str(index + 1) for index in range(plan["width"])]
    roles = [plan["label"], plan["domain"], plan["id"]]
    forms = [[key for key in every if key not in roles[:count]] for count in range(4)]
    forms.append([column["name"] for column in plan["features"]])
    by_width = {len(form): form for form in forms[::-1]}
    if isinstance(grid, Sheet) and not grid.header and (filled := filled_width(grid)) < grid.width:
        if grid.width not in by_width:
            grid = replace(grid, width=filled if filled in by_width else grid.width - 1)
        elif by_width.get(filled, every[:filled]) != by_width[grid.width][:filled]:
            raise InputError(
                f"{grid.place}: every row ends in a delimiter, so its columns could be counted in "
                "two ways; remove that delimiter, or write ? for a missing value"
            )
    if grid.width in by_width:
        return grid, {key: key for key in by_width[grid.width]}
    # With a header, what it calls a label or an id can be set aside.
    header = grid.header or []
    spare = [column_key(name) in LABEL_NAMES or has_id_name(name or "index") for name in header]
    if header and spare.count(False) == len(forms[-1]):
        keys = iter(forms[-1])
        pairs = enumerate(zip(header, spare, strict=True))
        return grid, {
            f"spare {at}" if is_spare else next(keys): name for at, (name, is_spare) in pairs
        }
    widths = " or ".join(map(str, sorted(by_width)))
    raise InputError(
        f"{grid.place}: has {grid.width} columns, and the model takes {widths}, matched by "
        "position; give the columns that it was fitted on"
    )


def _notes(table: Table, plan: TableRecipe, keys: list[str]) -> list[str]:
    used = {*keys, plan["id"]}
    unused = [name for key, name in table.names.items() if key not in used]
    notes = [f"Columns not used: {listing(unused, 12)}."] if unused else []
    if not plan["has_header"] and plan["label"] and plan["label"] not in table.names:
        notes.append(f"The file is taken to lack the label column, number {plan['label']}.")
    for key, column in zip(keys, plan["features"], strict=True):
        if column["levels"]:
            known = {*map(label_key, column["levels"]), ""}
            texts = cells_of(table, key).texts or ()
            if unseen := sorted({text for text in texts if label_key(text) not in known}):
                notes.append(
                    f"{column['name']} has levels that the model has not seen, which count as "
                    f"none of the known ones: {listing(unseen, 4)}."
                )
    return notes
