"""Probabilities under other class shares."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.numerics.descent import minimize
from dacli.numerics.softmax import log_softmax, smoothed_truth, softmax

_LEAST_PROBABILITY = 1e-12
_LEAST_SHARPNESS = 1e-3


@dataclass(frozen=True, eq=False)
class Reweighted(Model):
    """A model's probabilities, raised to a power, times a factor per class, and normalised."""

    kind = "reweighted"
    base: Model
    sharpness: float
    factors: Array

    @staticmethod
    def calibrated(base: Model, held_out: Array, y: Array) -> "Reweighted":
        """Fit a temperature and class biases to probabilities of held-out source rows."""
        logs = _logs(held_out)
        logs -= logs.mean(axis=1, keepdims=True)
        unit = float(logs.std()) or 1.0
        scaled, truth = logs / unit, smoothed_truth(y, logs.shape[1])

        def loss(point: Array) -> tuple[float, Array]:
            fitted = log_softmax(point[0] * scaled + point[1:])
            errors = (np.exp(fitted) - truth) / len(y)
            slope = np.append(np.vdot(errors, scaled), errors.sum(axis=0))
            return -float(np.vdot(truth, fitted)) / len(y), slope

        point, _ = minimize(loss, np.append(min(unit, 2), np.zeros(logs.shape[1])), 1e-6)
        if point[0] < _LEAST_SHARPNESS * unit:  # It is no better than a guess.
            return Reweighted(base, _LEAST_SHARPNESS, truth.mean(axis=0))
        return Reweighted(base, float(point[0]) / unit, softmax(point[None, 1:])[0])

    def probabilities(self, rows: Rows) -> Array:
        return self.adjust(self.base.probabilities(rows))

    def adjust(self, probabilities: Array) -> Array:
        """Turn the base model's probabilities into this one's."""
        with np.errstate(divide="ignore"):
            return softmax(self.sharpness * _logs(probabilities) + np.log(self.factors))


def _logs(probabilities: Array) -> Array:
    return np.log(np.maximum(probabilities, _LEAST_PROBABILITY))
