"""Logistic regression."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.linear import class_columns, fit_about_center, inverse_penalty
from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.labeled import Labeled
from dacli.core.progress import progress
from dacli.numerics.logistic import fit_class_scores, fit_log_odds

_FARTHEST = 1e5
_TYPICAL_ROWS = 500


@dataclass(frozen=True, kw_only=True)
class Logistic(Classifier):
    """Multinomial logistic regression with a ridge penalty."""

    name = "logistic"

    C: float = inverse_penalty(0.1)

    def fit(self, data: Labeled, seed: int) -> Model:
        def solve(x: Array, center: Array) -> tuple[Array, Array]:
            if len(data.classes) > 2:
                return fit_class_scores(x, data.y, data.masses, self.C, center)
            weights, bias = fit_log_odds(x, data.y == 1, data.masses[None], self.C, center=center)
            return class_columns(weights.T, bias)

        with progress("Training"):
            return fit_about_center(_within_reach(data.rows.dense()), solve)


def _within_reach(x: Array) -> Array:
    """Move rows that lie absurdly far out towards the median, keeping their direction.

    Such a row only demands to be on its side of the boundary, at any distance, but it would round
    away the differences between all other rows.
    """
    if float(x.max()) - float(x.min()) <= _FARTHEST:
        return x
    low, high = x.min(axis=0).astype(float), x.max(axis=0).astype(float)
    wide = np.flatnonzero(high - low > _FARTHEST)
    if not len(wide):
        return x
    sample = x[:: -(-len(x) // _TYPICAL_ROWS)]
    median = np.median(sample, axis=0)
    reach = np.zeros(len(x))
    for column in wide:
        gaps = np.abs(x[:, column] - median[column], dtype=float)
        # Without the zeros, so that the values of a sparse column are measured by each other.
        np.maximum(reach, gaps / max(np.median(gaps[gaps > 0]), 1) / _FARTHEST, out=reach)
    far = reach > 1
    if not far.any():
        return x
    add_note(
        f"logistic: values over {_FARTHEST:,.0f} times as far out as is typical were moved in for "
        "training; look for codes or typing errors, or use --normalize safe-zscore"
    )
    x = x.copy()
    x[far] = median + (x[far] - median) / reach[far, None]
    return x
