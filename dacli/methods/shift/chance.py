"""One p-value from several statistics, each with draws of what chance alone would give."""

from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array

DRAWS = 499
LEVEL = 0.01

_ROUNDING = 1e-4


def lengths(gaps: Array) -> Array:
    return np.linalg.norm(gaps, axis=1)


def peaks(gaps: Array) -> Array:
    return np.abs(gaps).max(axis=1)


def p_value(statistics: Sequence[Array], head_start: float = 0.0) -> float:
    """Return how often chance makes one of them as large. Each is the observed value, then draws.

    The largest standard score is compared draw by draw, so trying several costs no validity.
    Nor does the `head_start` that the first one's score gets.
    """
    table = np.array(statistics, dtype=float)
    # Draws that differ by rounding alone are ties.
    spread = np.maximum(table.std(axis=1, keepdims=True), _ROUNDING)
    scores = (table - table.mean(axis=1, keepdims=True)) / spread
    scores[0] += head_start
    largest = scores.max(axis=0)
    return float(np.mean(largest >= largest[0] - _ROUNDING**0.5))
