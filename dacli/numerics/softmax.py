"""Scores to probabilities."""

import numpy as np

from dacli.core.arrays import Array

_CALIBRATION_ROWS = 20_000


def log_softmax(scores: Array) -> Array:
    shifted = _shifted(scores)
    return np.subtract(shifted, np.log(np.exp(shifted).sum(axis=1, keepdims=True)), order="C")


def softmax(scores: Array) -> Array:
    odds = np.exp(_shifted(scores))
    return np.ascontiguousarray(odds / odds.sum(axis=1, keepdims=True))


def _shifted(scores: Array) -> Array:
    """Make each row's largest zero, and lay them out by column: NumPy is slow along short rows."""
    columns = np.array(scores, float, order="F")
    columns -= columns.max(axis=1, keepdims=True)
    return columns


def smoothed_truth(y: Array, classes: int) -> Array:
    """Return one-hot rows that stop short of 0 and 1, as in Platt scaling.

    A few samples told apart without error then do not give certainty.
    """
    return (len(y) * np.eye(classes)[y] + 1) / (len(y) + classes)


def fit_temperature(scores: Array, y: Array, weights: Array | None = None) -> float:
    """Return the T > 0 for which softmax(held-out scores / T) fits the classes `y` best."""
    step = -(-len(y) // _CALIBRATION_ROWS)
    scores, y = scores[::step], y[::step]
    weights = None if weights is None else weights[::step]
    spread = float(np.ptp(scores, axis=1).mean())
    if spread == 0:
        return 1.0
    wanted = (smoothed_truth(y, scores.shape[1]) * scores).sum(axis=1)
    # The log loss is convex in 1 / T, so the sign of its slope can be bisected.
    low, high = spread * 1e-3, spread * 1e2
    for _ in range(24):
        middle = np.sqrt(low) * np.sqrt(high)
        expected = (softmax(scores / middle) * scores).sum(axis=1)
        too_sure = np.average(expected - wanted, weights=weights) > 0
        low, high = (middle, high) if too_sure else (low, middle)
    return float(high)
