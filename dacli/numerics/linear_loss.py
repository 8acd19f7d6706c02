"""Linear scores that minimise a convex loss plus a ridge penalty."""

from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.parallel import spans, thread_map
from dacli.numerics.descent import minimize

Loss = Callable[[Array, slice], tuple[float, Array]]
"""From the float32 scores (outputs, rows) of some rows, which it may overwrite, to those rows'
share of the loss and its slopes."""

TOL = 3e-4
_OUTLIER_SHARE = 0.1
_DWARFING = 1e3
_WHITENED_WIDTH = 300
_WHITENING_ROWS = 4000
_CACHED_SCORES = 1 << 15
_CACHED_VALUES = 1 << 17
_BAND_WORK = 1 << 24


def fit_scores(
    x: Array, loss: Loss, outputs: int, ridge: float, curvature: float, tol: float = TOL
) -> tuple[Array, Array]:
    """Return weights (d, outputs) and biases that minimise loss + ridge |weights|^2 / 2.

    `x` is centred. The loss is a mean over its rows, and `curvature` its typical second derivative
    in one score.
    """
    # In these coordinates the problem is round, so few steps solve it, and float32 is enough.
    basis = _round_basis(x, ridge, curvature)
    change = np.multiply if basis.ndim == 1 else np.matmul
    chunks = spans(len(x), max(min(_CACHED_SCORES // outputs, _CACHED_VALUES // x.shape[1]), 64))
    bias_unit = curvature**-0.5

    def tile(rows: slice) -> Array:
        columns = np.full((x.shape[1] + 1, rows.stop - rows.start), bias_unit, np.float32)
        columns[:-1] = change(x[rows], basis).T
        return columns

    band_count = 2 * round(x.size * (outputs + 4) / _BAND_WORK / 2) or 1
    bands = thread_map(
        lambda band: [(rows, tile(rows)) for rows in chunks[band]],
        spans(len(chunks), -(-len(chunks) // band_count)),
    )

    def objective(point: Array) -> tuple[float, Array]:
        rounded = point.astype(np.float32)

        def add_up(band: list[tuple[slice, Array]]) -> tuple[float, Array]:
            total, slope = 0.0, np.zeros_like(point)
            for rows, columns in band:
                value, slopes = loss(rounded @ columns, rows)
                total += value
                slope += slopes.dot(columns.T)
            return total, slope

        values, slopes = zip(*thread_map(add_up, bands), strict=True)
        weights, slope = change(point[:, :-1], basis.T), np.sum(slopes, axis=0)
        slope[:, :-1] += ridge * change(weights, basis)
        return sum(values) + ridge * float(np.vdot(weights, weights)) / 2, slope

    point, converged = minimize(objective, np.zeros((outputs, x.shape[1] + 1)), tol)
    if converged and _has_outlier(x, ridge, curvature):
        # Once that row is fitted, the problem is far flatter than it was scaled for.
        point, _ = minimize(objective, point, tol / 1000)
    if not converged:
        add_note(
            "a linear model stopped before it converged; scale the features "
            "(--normalize safe-zscore) or raise its penalty"
        )
    return change(point[:, :-1], basis.T).T, point[:, -1] * bias_unit


def _has_outlier(x: Array, ridge: float, curvature: float) -> bool:
    """Tell whether one value makes up much of a column's curvature, and dwarfs the ridge."""
    largest = np.maximum(x.max(axis=0), -x.min(axis=0)).astype(float) ** 2
    dominant = largest > np.einsum("ij,ij->j", x, x) * max(_OUTLIER_SHARE, 10 / len(x))
    return bool((dominant & (curvature * largest / len(x) > _DWARFING * ridge)).any())


def _round_basis(x: Array, ridge: float, curvature: float) -> Array:
    """Return a matrix that whitens the Hessian or, for many columns, a factor for each."""
    diagonal = curvature * np.einsum("ij,ij->j", x, x) / len(x) + ridge
    factors = 1 / np.sqrt(diagonal)
    if x.shape[1] > _WHITENED_WIDTH:
        return factors
    sample = x[:: -(-len(x) // _WHITENING_ROWS)] * factors
    hessian = curvature * (sample.T @ sample) / len(sample)
    # At least one, since the sample can miss the few rows where a column is not zero.
    np.fill_diagonal(hessian, np.maximum(hessian.diagonal() + ridge / diagonal, 1) + 1e-9)
    return (np.linalg.inv(np.linalg.cholesky(hessian)) * factors).T
