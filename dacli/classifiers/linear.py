"""The model that the linear classifiers give."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dacli.classifiers.base import Model
from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.numerics.principal import RowSpace
from dacli.numerics.softmax import softmax


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """softmax((x - center) weights + bias)."""

    kind = "linear"
    center: Array
    weights: Array
    bias: Array

    def probabilities(self, rows: Rows) -> Array:
        return rows.apply(lambda x: softmax((x - self.center) @ self.weights + self.bias))


def inverse_penalty(default: float) -> float:
    """Declare the parameter `C`. Far beyond its range, solvers overflow or never end."""
    return param(default, "Inverse strength of the penalty, as in scikit-learn.", ge=1e-15, le=1e15)


def fit_linear(x: Array, solve: Callable[[Array], tuple[Array, Array]]) -> LinearModel:
    """Do as `fit_about_center` for a `solve` that takes centred float64 rows."""
    return fit_about_center(x, lambda rows, center: solve(rows - center))


def fit_about_center(x: Array, solve: Callable[[Array, Array], tuple[Array, Array]]) -> LinearModel:
    """Build the model whose weights and bias `solve` finds from rows and their mean.

    Where features far outnumber samples, it gets the rows in a basis of their own span, so it
    must treat all directions alike.
    """
    if x.shape[1] > 2 * len(x):
        space = RowSpace.of(x)
        if len(space.lengths):
            weights, bias = solve(space.coordinates, np.zeros(len(space.lengths)))
            return LinearModel(space.center, space.lift(weights), bias)
    center = x.mean(axis=0, dtype=float)
    return LinearModel(center, *solve(x, center))


def class_columns(weights: Array, bias: Array) -> tuple[Array, Array]:
    """Turn rows of weights into one column per class; two classes come as one row of log odds."""
    if len(bias) > 1:
        return weights.T, bias
    return np.outer(weights[0], [-0.5, 0.5]), bias * [-0.5, 0.5]
