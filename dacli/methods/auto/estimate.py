"""The accuracy of predictions, estimated without target labels."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array


class Estimate(NamedTuple):
    """An accuracy and its 90% interval, in percent."""

    accuracy: float
    low: float
    high: float


def estimate_accuracy(
    predicted: Array, probabilities: Array, details: Mapping[str, Any]
) -> Estimate:
    """Judge any run's class codes by the probabilities and details of an `auto` run."""
    accuracy = 100 * float(probabilities[np.arange(len(predicted)), predicted].mean())
    low, high = details["estimated_interval"]
    margin = (high - low) / 2
    return Estimate(accuracy, max(accuracy - margin, 0.0), min(accuracy + margin, 100.0))
