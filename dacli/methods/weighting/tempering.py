"""Trade some of the weights' correction for more samples that count."""

import numpy as np

from dacli.core.arrays import Array

_BISECTIONS = 16


def effective_size(weights: Array) -> float:
    """Return how many equally weighted samples would give a mean as steady (Kish 1965)."""
    return float(weights.sum() ** 2 / (weights @ weights))


def tempered(weights: Array, least_size: float) -> tuple[Array, float]:
    """Return weights^p with mean one, and p: the largest up to 1 that leaves `least_size`."""
    power = 1.0
    if effective_size(weights) < least_size:
        logs, power, too_high = np.log(weights), 0.0, 1.0
        for _ in range(_BISECTIONS):
            middle = (power + too_high) / 2
            enough = effective_size(np.exp(middle * logs)) >= least_size
            power, too_high = (middle, too_high) if enough else (power, middle)
        weights = np.exp(power * logs)
    return weights / weights.mean(), power
