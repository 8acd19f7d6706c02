"""A model for new samples, for the methods that label only the target they were given.

It is a kernel regression through the run's log probabilities. docs/models.md compares it with
classifiers that are trained on the run's labels.
"""

import warnings
from dataclasses import dataclass

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.errors import Note
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.features.normalize import Step, step_fitter
from dacli.methods.alignment.mapped import behind, mapped
from dacli.methods.signed_sums import SignedSums
from dacli.numerics.kernels import Landmarks, evenly_spaced
from dacli.numerics.neighbours import Points
from dacli.numerics.softmax import softmax

_LANDMARKS = 2000
_MOST_ROWS = 20_000
_MOST_COLUMNS = 4096
_MEDIAN_ROWS = 300
_REACH = 2.0
"""The distance, in medians, over which the kernel falls by the factor e."""
_RIDGE = 1e-5
_CUSHION = 0.1
"""Shared out among the classes before logarithms are taken, so that a zero is no outlier."""


@dataclass(frozen=True, eq=False)
class StandIn(Model):
    kind = "stand-in"
    landmarks: Array
    reach: float
    weights: Array
    bias: Array

    def probabilities(self, rows: Rows) -> Array:
        points = Points(self.landmarks.astype(float))

        def predict(chunk: Array) -> Array:
            cushioned = softmax(_kernel(points, chunk, self.reach) @ self.weights + self.bias)
            bare = (cushioned * (1 + _CUSHION) - _CUSHION / len(self.bias)).clip(0)
            return bare / bare.sum(axis=1, keepdims=True)

        return rows.apply(predict, "Predicting", 64)


def fit_stand_in(target: Rows, probabilities: Array) -> Model:
    """Learn these probabilities of distinct rows, which are in no meaningful order."""
    used = evenly_spaced(np.arange(len(target)), _MOST_ROWS)
    target = target.take(used)
    logs = np.log(probabilities[used] + _CUSHION / probabilities.shape[1])
    steps = _steps(target)
    rows, bias = mapped(target, steps), logs.mean(axis=0)
    landmarks = rows.take(evenly_spaced(np.arange(len(rows)), _LANDMARKS)).dense()
    exact = landmarks.astype(float)
    reach = _REACH * Landmarks(evenly_spaced(exact, _MEDIAN_ROWS)).unit ** 0.5
    points = Points(exact)
    with progress("Learning the run's predictions"):
        between = Rows.of(exact).apply(lambda chunk: _kernel(points, chunk, reach), size=256)
        between[np.diag_indices_from(between)] += _RIDGE
        if len(landmarks) == len(rows):
            weights = np.linalg.solve(between, logs - bias)
        else:
            # Least squares, in which the other rows count too.
            def products(chunk: Array, span: slice) -> Array:
                kernel = _kernel(points, chunk, reach)
                return np.hstack([kernel.T @ kernel, kernel.T @ (logs[span] - bias)])

            sums = sum(rows.stream(products, size=_LANDMARKS), np.zeros(1))
            gram, pulls = np.hsplit(sums, [len(landmarks)])
            weights = np.linalg.solve(gram + _RIDGE * between, pulls)
    return behind(steps, StandIn(landmarks, reach, weights, bias))


def _steps(rows: Rows) -> list[Step]:
    steps: list[Step] = []
    # A picture's features share one scale already.
    if len(rows.shape) == 1:
        with warnings.catch_warnings(action="ignore", category=Note):
            steps.append(step_fitter("safe-zscore")([rows, rows]))
    if rows.width > _MOST_COLUMNS:
        steps.append(SignedSums.drawn(rows.width, _MOST_COLUMNS, seed=0))
    return steps


def _kernel(points: Points, x: Array, reach: float) -> Array:
    """Return exp(-distance / reach), which unlike a Gaussian needs no width that fits the data."""
    values = points.squared_distances(x)
    np.sqrt(np.abs(values, out=values), out=values)
    return np.exp(np.multiply(values, -1 / reach, out=values), out=values)
