"""Linear maps that turn one covariance into another."""

from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.core.rows import Rows
from dacli.numerics.eigen import matrix_power
from dacli.numerics.principal import RowSpace
from dacli.numerics.products import column_gram

Match = Callable[[Array, Array], Array]
"""From the covariances S and T to a matrix A with A' S A = T."""

_LEAST_RIDGE = 1e-10
_LIFTED_ROWS = 128


def recolouring(source: Array, target: Array) -> Array:
    """Whiten, then colour: S^-1/2 T^1/2."""
    return matrix_power(source, -0.5) @ matrix_power(target, 0.5)


def least_moving(source: Array, target: Array) -> Array:
    """Return the match that moves points least: L'^-1 (L' T L)^1/2 L^-1 for S = L L'."""
    root = np.linalg.cholesky(source)
    inverse = np.linalg.inv(root)
    return inverse.T @ matrix_power(root.T @ target @ root, 0.5) @ inverse


def matched_rows(source: Rows, target: Rows, match: Match, reg: float) -> Array:
    """Return the source with the target's mean and covariance, in the target's shape and type.

    Both covariances get a ridge of `reg` times their mean variance.
    """
    count, width = len(source), source.width

    def move(start: Array, end: Array) -> tuple[Array, Array]:
        centers = start.mean(axis=0, dtype=float), end.mean(axis=0, dtype=float)
        own, goal = column_gram(start, centers[0]) / count, column_gram(end, centers[1]) / len(end)
        # One ridge for both: with its own each, one far outlier would rescale every direction.
        variance = (np.trace(own) + np.trace(goal)) / (2 * width)
        ridge = max(reg, _LEAST_RIDGE) * variance * np.eye(len(own))
        matrix = match(own + ridge, goal + ridge)
        return Rows.of(start).apply(lambda x: (x - centers[0]) @ matrix), centers[1]

    moved = np.empty((count, width), target.dtype)
    if width <= count + len(target):
        np.add(*move(source.dense(), target.dense()), out=moved)
    else:
        # Outside the span of the rows both covariances are their ridge, and no row has a part.
        space = RowSpace.of(Rows.stack([source, target]).dense())
        coordinates = np.add(*move(*np.split(space.coordinates, [count])))
        for span in spans(count, _LIFTED_ROWS):
            np.add(space.lift(coordinates[span].T).T, space.center, out=moved[span])
    return moved.reshape(count, *target.shape)
