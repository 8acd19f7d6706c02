"""How a data set was read, as plain JSON values, so that new data can be read the same way."""

from typing import NotRequired, TypedDict


class Column(TypedDict):
    name: str
    """As written in the header; without a header, the column's number from 1."""
    levels: list[str] | None
    """One feature per level, or None for a column of numbers."""


class TableRecipe(TypedDict):
    features: list[Column]
    has_header: bool
    width: int
    """The number of columns in a file that has them all."""
    label: str | None
    domain: str | None
    id: str | None
    delimiter: str | None
    decimal: str | None
    """The decimal mark that files with this delimiter had."""


class Recipe(TypedDict):
    shape: list[int]
    """Of one sample: [features] or [height, width]."""
    table: NotRequired[TableRecipe]
    encoding: NotRequired[str | None]
    samples_in: NotRequired[str | None]
    first_index: NotRequired[int]
    """What svmlight files call their first feature."""


def matrix_recipe(width: int) -> Recipe:
    return Recipe(shape=[width])


def feature_names(recipe: Recipe) -> list[str]:
    """Return names such as `age` and `sex=f`; pictures and bare matrices have none."""
    names = []
    for column in recipe["table"]["features"] if "table" in recipe else ():
        name, levels = column["name"], column["levels"]
        names += [name] if levels is None else [f"{name}={level}" for level in levels]
    return names
