"""Columns that one domain mostly records and the other does not.

Filled with a mean, such a column tells the domains apart at once, and passes for a transformation.
"""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows

_LEAST_DIFFERENCE = 0.25
_STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Gap:
    column: int
    source_missing: float
    """A share of the samples."""
    target_missing: float


def uneven_gaps(source: Rows, target: Rows) -> list[Gap]:
    """Return those whose share of missing values differs clearly, unless that is all of them."""
    before, after = _missing_shares(source), _missing_shares(target)
    middle = (before + after) / 2
    error = np.sqrt(middle * (1 - middle) * (1 / len(source) + 1 / len(target)))
    uneven = np.abs(after - before) > np.maximum(_LEAST_DIFFERENCE, _STANDARD_ERRORS * error)
    columns = [] if uneven.all() else np.flatnonzero(uneven).tolist()
    return [Gap(column, float(before[column]), float(after[column])) for column in columns]


def _missing_shares(rows: Rows) -> Array:
    counts = rows.stream(lambda chunk, _: np.isnan(chunk).sum(axis=0))
    return sum(counts, np.zeros(rows.width)) / len(rows)
