"""The features in which the domains differ most."""

from dataclasses import dataclass

import numpy as np

from dacli.core.rows import Rows
from dacli.features.statistics import mean_and_deviation
from dacli.methods.shift.sample import standardized

_MOST = 10
_NOISE_MARGIN = 1.5
"""In standard errors, beyond the largest move that chance gives among so many features."""


@dataclass(frozen=True)
class MovedFeature:
    column: int
    move: float
    """Of its mean and its deviation together, in deviations within the domains."""
    source_mean: float
    source_deviation: float
    target_mean: float
    target_deviation: float


def moved_features(source: Rows, target: Rows) -> list[MovedFeature]:
    """Return those that moved more than chance allows, the furthest first."""
    both = standardized(Rows.stack([source, target]))
    halves = np.split(np.arange(len(both)), [len(source)])
    before, after = (np.array(mean_and_deviation(both.take(half))) for half in halves)
    # The floor ranks a column that is constant within each domain first, without an infinity.
    spread = np.maximum(np.hypot(before[1], after[1]) / 2**0.5, 0.01)
    moves = np.linalg.norm(after - before, axis=0) / spread
    error = np.sqrt(1 / len(source) + 1 / len(target))
    least = error * (np.sqrt(2 * np.log(2 * len(moves))) + _NOISE_MARGIN)
    columns = np.argsort(-moves, kind="stable")[: min(_MOST, np.count_nonzero(moves > least))]
    if not len(columns):
        return []
    figures = [
        each
        for rows in (source, target)
        for each in mean_and_deviation(Rows.of(rows.apply(lambda x: x[:, columns])))
    ]
    table = np.column_stack([moves[columns], *figures]).tolist()
    return [MovedFeature(int(column), *row) for column, row in zip(columns, table, strict=True)]
