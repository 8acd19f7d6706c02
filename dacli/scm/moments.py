"""First and second moments: all that a linear estimator or its squared error depends on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.rows import Rows
from dacli.numerics.products import column_gram

LARGEST_VALUE = 1e50
"""Products of the moments of larger values would overflow."""


@dataclass(frozen=True)
class LinearFit:
    """f(x) = x coefficients + intercept, with a column for each of K responses."""

    coefficients: Array
    """(d, K)."""
    intercept: Array

    def __call__(self, x: Array) -> Array:
        return x @ self.coefficients + self.intercept

    @staticmethod
    def blend(fits: Sequence["LinearFit"], shares: Array) -> "LinearFit":
        return LinearFit(
            _weighted_sum([fit.coefficients for fit in fits], shares),
            _weighted_sum([fit.intercept for fit in fits], shares),
        )


@dataclass(frozen=True)
class Moments:
    """Of d features and K responses in one environment, exact or from a sample."""

    name: str
    mean_x: Array
    mean_y: Array
    cov_x: Array
    cov_xy: Array
    """(d, K)."""
    var_y: Array
    count: float = math.inf
    """The number of rows behind them."""

    @staticmethod
    def of(name: str, x: Array, y: Array) -> "Moments":
        """Return those of the rows x (n, d) and y (n, K), dividing by n."""
        mean_x, mean_y = _exact_mean(x), _exact_mean(y)
        cov_x = column_gram(x, mean_x) / len(x)
        parts = Rows.of(x).stream(lambda chunk, at: (chunk - mean_x).T @ (y[at] - mean_y))
        cov_xy = sum(parts, np.zeros(())) / len(x)
        var_y = np.mean((y - mean_y) ** 2, axis=0)
        return Moments(name, mean_x, mean_y, cov_x, cov_xy, var_y, len(x))

    @staticmethod
    def pooled(parts: Sequence["Moments"], shares: Array) -> "Moments":
        """Return those of a mixture, the spread of its parts' means included."""
        if len(parts) == 1:
            return parts[0]
        mean_x, apart_x = centred([part.mean_x for part in parts], shares)
        mean_y, apart_y = centred([part.mean_y for part in parts], shares)
        return Moments(
            "the pooled sources",
            mean_x,
            mean_y,
            _weighted_sum([part.cov_x for part in parts], shares) + apart_x.T @ apart_x,
            _weighted_sum([part.cov_xy for part in parts], shares) + apart_x.T @ apart_y,
            _weighted_sum([part.var_y for part in parts], shares) + np.sum(apart_y**2, axis=0),
            sum(part.count for part in parts),
        )

    @property
    def class_shares(self) -> Array:
        """(K,), where each response is +1 for one class and -1 for the rest."""
        return (self.mean_y + 1) / 2

    @property
    def class_offsets(self) -> Array:
        """(d, K): from the mean of all to each class's mean; 0 for a class that is absent."""
        shares = self.class_shares
        return self.cov_xy / (2 * np.where(shares > 0, shares, 1))

    def risk(self, fit: LinearFit) -> float:
        """Return the expected squared error, averaged over the responses."""
        beta = fit.coefficients
        variance = self.var_y + np.sum(beta * (self.cov_x @ beta - 2 * self.cov_xy), axis=0)
        return float(np.mean(np.maximum(variance, 0) + (self.mean_y - fit(self.mean_x)) ** 2))


def centred(points: Sequence[Array] | Array, masses: Array) -> tuple[Array, Array]:
    """Return the weighted mean of the points, and rows R for which R'R is their scatter."""
    offsets = np.asarray(points) - points[0]
    middle = masses @ offsets / masses.sum()
    return points[0] + middle, np.sqrt(masses)[:, None] * (offsets - middle)


def require_moderate(*arrays: Array) -> None:
    largest = max(float(max(array.max(), -array.min())) for array in arrays)
    if largest > LARGEST_VALUE:
        raise InputError(f"values as large as {largest:.3g} cannot be computed with; rescale them")


def _weighted_sum(arrays: Sequence[Array], shares: Array) -> Array:
    return sum((share * each for share, each in zip(shares, arrays, strict=True)), np.zeros(()))


def _exact_mean(x: Array) -> Array:
    """Return the column means. Rounding must not give a constant column a spread."""
    return np.clip(x.mean(axis=0, dtype=float), x.min(axis=0), x.max(axis=0))
