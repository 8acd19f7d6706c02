"""The cells of a column, as numbers or as codes."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array


class Coded(NamedTuple):
    """A column that holds each of its values once."""

    codes: Array
    """Each cell's position in `distinct`; -1 where it is missing."""
    distinct: list[Any]

    def renamed(self, texts: Sequence[str | None]) -> "Coded":
        """Give each value its text, or None for missing. Unused ones go, and equal ones merge."""
        is_used = np.zeros(len(texts) + 1, bool)
        is_used[self.codes] = True
        places: dict[str, int] = {}
        codes = [
            places.setdefault(text, len(places)) if used and text is not None else -1
            for text, used in zip([*texts, None], is_used.tolist(), strict=True)
        ]
        return Coded(np.array(codes)[self.codes], list(places))


Values = Array | Coded
"""Among numbers, NaN is a missing value."""


def as_coded(values: Values) -> Coded:
    if isinstance(values, Coded):
        return values
    distinct, codes = np.unique(values, return_inverse=True)
    return Coded(np.where(np.isnan(values), -1, codes), distinct[~np.isnan(distinct)].tolist())


def is_filled(values: Values) -> Array:
    return values.codes >= 0 if isinstance(values, Coded) else ~np.isnan(values)


def taken(values: Values, rows: Array | slice) -> Values:
    return values._replace(codes=values.codes[rows]) if isinstance(values, Coded) else values[rows]


def value_at(values: Values, row: int) -> Any:
    """Return NaN for a missing value."""
    if isinstance(values, Coded):
        return np.nan if (code := values.codes[row]) < 0 else values.distinct[code]
    return values[row]


def holds(values: Values, text: str) -> Array:
    """Mark the cells that are this text."""
    if isinstance(values, Coded):
        return np.array([*(each == text for each in values.distinct), False])[values.codes]
    return np.zeros(len(values), bool)
