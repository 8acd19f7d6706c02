"""Linear maps that turn one covariance into another."""

from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.core.rows import Rows
from dacli.numerics.eigen import matrix_power
from dacli.numerics.principal import RowSpace
from dacli.numerics.products import column_gram, offsets, quick_precision, side_by_side

Match = Callable[[Array, Array], Array]
"""From the covariances S and T to a matrix A with A' S A = T."""

_LEAST_REG = 1e-10
# A ridge of this share of the trace covers the rounding of float32.
_QUICK_RIDGE = 1e-5
_MOVED_ROWS = 512
_LIFTED_ROWS = 128


def recolouring(source: Array, target: Array) -> Array:
    """Whiten, then colour: S^-1/2 T^1/2."""
    whiten, colour = thread_map(lambda job: matrix_power(*job), [(source, -0.5), (target, 0.5)])
    return whiten @ colour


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
    ridge, moved = max(reg, _LEAST_REG) / width, np.empty((count, width), target.dtype)
    if width <= count + len(target):
        _move(source.dense(), target.dense(), match, ridge, moved)
    else:
        # Outside the span of the rows both covariances are their ridge, and no row has a part.
        space = RowSpace.of(Rows.stack([source, target]).dense())
        start, end = np.split(space.coordinates, [count])
        coordinates = np.empty_like(start)
        _move(start, end, match, ridge, coordinates)
        for span in spans(count, _LIFTED_ROWS):
            np.add(space.lift(coordinates[span].T).T, space.center, out=moved[span])
    return moved.reshape(count, *target.shape)


def _move(start: Array, end: Array, match: Match, ridge: float, out: Array) -> None:
    """Write the moved rows to `out`; `ridge` is a share of the covariances' mean trace."""

    def moments(x: Array) -> tuple[Array, Array, DTypeLike]:
        precision = quick_precision(x) if ridge >= _QUICK_RIDGE else float
        center = x.mean(axis=0, dtype=float)
        return center, column_gram(x, center, precision) / len(x), precision

    both = side_by_side(moments, (start, end), start.size + end.size)
    (origin, own, precision), (center, goal, _) = both
    # One ridge for both: with its own each, one far outlier would rescale every direction.
    added = ridge * (np.trace(own) + np.trace(goal)) / 2 * np.eye(len(own))
    matrix = match(own + added, goal + added).astype(precision)

    def write(span: slice) -> None:
        np.add(offsets(start[span], origin, precision) @ matrix, center, out=out[span])

    thread_map(write, spans(len(start), _MOVED_ROWS))
