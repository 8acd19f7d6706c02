"""Features from pandas data frames, by the rules for tables in files."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dacli.core.arrays import Array
from dacli.core.domain import Domain
from dacli.core.errors import InputError
from dacli.core.recipe import Recipe
from dacli.ingest.column_cells import feature_matrix
from dacli.ingest.columns import choose_features
from dacli.ingest.named_table import parse_tables
from dacli.ingest.new_table import read_new_table
from dacli.ingest.options import ReadOptions
from dacli.ingest.tables import table_recipe
from dacli.ingest.typed_grid import TypedGrid


@dataclass(frozen=True)
class Frames:
    samples: list[Array]
    """One matrix per frame, NaN for a missing value."""
    recipe: Recipe
    notes: tuple[str, ...]


def read_frames(frames: Mapping[str, Any]) -> Frames:
    """Read frames that hold no labels; messages call each by its key."""
    grids = [TypedGrid(name, frame) for name, frame in frames.items()]
    tables, roles = parse_tables(grids, ReadOptions(), needs_label=None)
    features, notes = choose_features(tables, roles)
    samples = [feature_matrix(table, features) for table in tables]
    recipe = Recipe(shape=[samples[0].shape[1]], table=table_recipe(tables, roles, features))
    return Frames(samples, recipe, notes)


def encode_frame(frame: Any, recipe: Recipe, name: str = "X") -> Domain:
    """Return the features of a later frame, with notes on it."""
    if len(recipe["shape"]) > 1:
        raise InputError(f"{name} is a table, but the model was fitted on pictures; give pictures")
    return read_new_table(name, TypedGrid(name, frame), recipe)
