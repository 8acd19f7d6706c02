"""Choosing the ridge on the sources alone, by exact leave-one-out least squares.

The constraints are left out of it: they are made of all rows, so they would tell each fit about
the row that it must not see.
"""

import numpy as np

from dacli.core.arrays import Array
from dacli.scm.moments import Moments
from dacli.scm.training import Training

# Shares of the total variance, so that the choice does not depend on the features' unit.
_CANDIDATES = np.logspace(-9, 0, 37)
_MOST_ROWS = 4000
_MOST_EXTRA_ERROR = 0.02
_MOST_LOST_FIT = 0.05


class LeaveOneOut:
    """Ridge regression on the pooled rows, judged on evenly spaced ones."""

    def __init__(self, training: Training) -> None:
        self._pooled = Moments.pooled(training.sources, training.sizes)
        self._count = len(training.y)
        variances, axes = np.linalg.eigh(self._pooled.cov_x)
        self._variances = np.maximum(variances, 0)
        step = -(-self._count // _MOST_ROWS)
        self.y = training.y[::step]
        self._x = (training.x[::step] - self._pooled.mean_x) @ axes
        self._squares = self._x**2
        self._cov_xy = axes.T @ self._pooled.cov_xy

    def predictions(self, ridge: float) -> Array:
        """Return what the fit on all other rows predicts for each row of `y`."""
        inverse = 1 / (self._variances + ridge)
        fitted = self._pooled.mean_y + self._x @ (self._cov_xy * inverse[:, None])
        leverage = (1 + self._squares @ inverse) / self._count
        return self.y - (self.y - fitted) / np.maximum(1 - leverage, 1e-12)[:, None]

    def best_ridge(self) -> float:
        """Return the largest ridge that predicts nearly as well as the best.

        A shift is largest, relative to the sources' spread, where that spread is small, so the
        target gains from more ridge than the sources need.
        """
        ridges = _CANDIDATES * (self._variances.sum() or 1)
        errors = np.array([np.mean((self.y - self.predictions(each)) ** 2) for each in ridges])
        least = errors.min()
        explained = max(np.var(self.y, axis=0).mean() - least, 0)
        allowed = least + min(_MOST_EXTRA_ERROR * least, _MOST_LOST_FIT * explained)
        return float(ridges[errors <= allowed][-1])
