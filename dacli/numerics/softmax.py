"""Scores to probabilities."""

import numpy as np

from dacli.core.arrays import Array

_CALIBRATION_ROWS = 20_000


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max(axis=1, keepdims=True).astype(float)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(scores: Array) -> Array:
    return np.exp(log_softmax(scores))


def fit_temperature(scores: Array, y: Array, weights: Array | None = None) -> float:
    """Return the T > 0 for which softmax(scores / T) fits the classes `y` best.

    The scores should be held-out ones. As in Platt scaling the targets stop short of 0 and 1, so
    that a few samples told apart without error do not give certainty.
    """
    step = -(-len(y) // _CALIBRATION_ROWS)
    scores, y = scores[::step], y[::step]
    weights = None if weights is None else weights[::step]
    spread = float(np.ptp(scores, axis=1).mean())
    if spread == 0:
        return 1.0
    count, classes = scores.shape
    doubt = classes / (count + classes)
    wanted = (1 - doubt) * scores[np.arange(count), y] + doubt * scores.mean(axis=1)
    # The log loss is convex in 1 / T, so the sign of its slope can be bisected.
    low, high = spread * 1e-3, spread * 1e2
    for _ in range(24):
        middle = np.sqrt(low) * np.sqrt(high)
        expected = (softmax(scores / middle) * scores).sum(axis=1)
        too_sure = np.average(expected - wanted, weights=weights) > 0
        low, high = (middle, high) if too_sure else (low, middle)
    return float(high)
