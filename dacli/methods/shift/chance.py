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


def p_value(statistics: Sequence[Array]) -> float:
    """Return how often chance makes one of them as large. Each is the observed value, then draws.

    The largest standard score is compared draw by draw, so trying several costs no validity.
    """
    table = np.array(statistics, dtype=float)
    # Draws that differ by rounding alone are ties.
    spread = np.maximum(table.std(axis=1, keepdims=True), _ROUNDING)
    largest = ((table - table.mean(axis=1, keepdims=True)) / spread).max(axis=0)
    return float(np.mean(largest >= largest[0] - _ROUNDING**0.5))
