"""Features from pandas data frames, by the rules for tables in files."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError
from dacli.core.recipe import Recipe
from dacli.ingest.cells import cell_text
from dacli.ingest.column_cells import feature_matrix
from dacli.ingest.columns import choose_features
from dacli.ingest.named_table import parse_tables
from dacli.ingest.new_table import read_new_table
from dacli.ingest.options import ReadOptions
from dacli.ingest.tables import table_recipe
from dacli.ingest.typed_grid import TypedGrid
from dacli.ingest.values import Coded, Values


@dataclass(frozen=True)
class Frames:
    samples: list[Array]
    """One matrix per frame, NaN for a missing value."""
    recipe: Recipe
    notes: tuple[str, ...]


def read_frames(frames: Mapping[str, Any]) -> Frames:
    """Read frames that hold no labels; messages call each by its key."""
    grids = [_grid(name, frame) for name, frame in frames.items()]
    tables, roles = parse_tables(grids, ReadOptions(), needs_label=None)
    features, notes = choose_features(tables, roles)
    samples = [feature_matrix(table, features) for table in tables]
    recipe = Recipe(shape=[samples[0].shape[1]], table=table_recipe(tables, roles, features))
    return Frames(samples, recipe, notes)


def encode_frame(frame: Any, recipe: Recipe, name: str = "X") -> Domain:
    """Return the features of a later frame, with notes on it."""
    if len(recipe["shape"]) > 1:
        raise InputError(f"{name} is a table, but the model was fitted on pictures; give pictures")
    return read_new_table(name, _grid(name, frame), recipe)


def _grid(place: str, frame: Any) -> TypedGrid:
    coded = [
        column
        for column, dtype in enumerate(frame.dtypes)
        if dtype == "category" and dtype.categories.dtype.kind in "iuf"
    ]
    header = [cell_text(name).strip() for name in frame.columns]
    return TypedGrid(place, header, [_values(place, series) for _, series in frame.items()], coded)


def _values(place: str, series: Any) -> Values:
    if series.dtype.kind in "iuf":
        return series.to_numpy(dtype=np.float64, na_value=np.nan)
    try:
        codes, distinct = series.factorize()
    except (TypeError, NotImplementedError) as error:
        raise InputError(
            f"{place}, column {series.name!r}: its cells hold several values each; "
            "give every value a column, or leave the column out"
        ) from error
    return Coded(codes, list(distinct))
