"""The accuracy of predictions, estimated without target labels."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.softmax import softmax

# Fitted by benchmarks/auto.py, which also judges them on groups that they were not fitted on.
COEFFICIENTS = (-0.36, 1.44, 0.33)
MODEL_ERROR = 0.33
"""The 90% margin of the estimate, in units of sqrt(accuracy (1 - accuracy))."""

_NINETY_PERCENT = 1.645
# Where the straight line of the fit would run off, at either end.
_LEAST_OF_CONFIDENCE, _LEAST_OF_SOURCE_ERRORS, _MOST = 0.7, 0.7, 0.99
_DISAGREEMENT_ERROR = 0.15
_FLOOR = 1e-3


class Estimate(NamedTuple):
    """An accuracy and its 90% interval, in percent."""

    accuracy: float
    low: float
    high: float

    @staticmethod
    def around(accuracy: float, below: float, above: float) -> "Estimate":
        """Take fractions."""
        ends = max(accuracy - below, 0.0), min(accuracy + above, 1.0)
        return Estimate(*(round(100 * float(value), 1) for value in (accuracy, *ends)))


class Signs(NamedTuple):
    """What an adapted run's accuracy is estimated from."""

    confidence: float
    """The members' mean probability of their own labels."""
    concentration: float
    """The chance that two target rows were given the same label."""
    source_concentration: float
    source_accuracy: float
    classes: int

    def terms(self) -> Array:
        return np.array([1, self.above_chance(self.confidence), self.concentration])

    def above_chance(self, share: float) -> float:
        return (share * self.classes - 1) / (self.classes - 1)

    def accuracy(self, coefficients: Sequence[float] = COEFFICIENTS) -> float:
        terms = self.terms()
        above_chance = max(float(terms @ coefficients), _LEAST_OF_CONFIDENCE * terms[1], 0)
        most = min(1 - _LEAST_OF_SOURCE_ERRORS * (1 - self.source_accuracy), _MOST)
        return min((1 + above_chance * (self.classes - 1)) / self.classes, most)

    def estimate(
        self, count: int, coefficients: Sequence[float] = COEFFICIENTS, error: float = MODEL_ERROR
    ) -> Estimate:
        accuracy = self.accuracy(coefficients)
        reach = margin(accuracy, [count], error)
        # What is gained by naming the source's commonest class is lost if it is rare in the target.
        by_shares = min(self.concentration, self.source_concentration) - 1 / self.classes
        return Estimate.around(accuracy, max(reach, by_shares), reach)


def margin(accuracy: float, counts: Sequence[int], model_error: float) -> float:
    """Return half the 90% interval: the error of the estimate's model, and that of sampling."""
    # As in Agresti and Coull's interval, a few rows without an error do not give certainty.
    share = (accuracy * min(counts) + 2) / (min(counts) + 4)
    sampling = _NINETY_PERCENT**2 * sum(1 / count for count in counts)
    return float(np.sqrt(share * (1 - share) * (model_error**2 + sampling)))


def with_confidence(probabilities: Array, accuracy: float) -> Array:
    """Sharpen or soften the probabilities until they expect this accuracy. No label changes."""
    scores = np.log(probabilities + _FLOOR / probabilities.shape[1])
    sample = evenly_spaced(scores, 2000)
    low, high = 1e-2, 1e2
    for _ in range(20):
        middle = np.sqrt(low * high)
        too_sure = softmax(sample / middle).max(axis=1).mean() > accuracy
        low, high = (middle, high) if too_sure else (low, middle)
    return softmax(scores / high)


def estimate_accuracy(
    predicted: Array, probabilities: Array, details: Mapping[str, Any]
) -> Estimate:
    """Judge any run's class codes by the probabilities and details of an `auto` run."""
    beliefs = probabilities[np.arange(len(predicted)), predicted]
    own, (low, high) = details["estimated_accuracy"], details["estimated_interval"]
    shortfall = float(np.mean(probabilities.max(axis=1) - beliefs))
    disagreement = np.mean(predicted != probabilities.argmax(axis=1))
    reach = np.hypot([own - low, high - own], 100 * _DISAGREEMENT_ERROR * disagreement) / 100
    return Estimate.around(max(own / 100 - shortfall, 0), *reach)
