"""Linear scores that minimise a convex loss plus a ridge penalty.

A point has a row for each output: its weights, then its bias.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.parallel import spans, thread_stream
from dacli.numerics.descent import Preconditioner, minimize
from dacli.numerics.design import Design, diagonal, sampled, times
from dacli.numerics.eigen import leading_eigenpairs
from dacli.numerics.products import row_sums, thin_product

Loss = Callable[[Array, slice], tuple[float, Array]]
"""From the float32 scores (outputs, rows) of some rows, which it may overwrite, to those rows'
share of the loss and its slopes."""

TOL = 3e-4
_STAGES = (100, 200, 400, 800, 1500)
"""Steps between two measurements of the curvature."""
_CACHED_SCORES = 1 << 16
_CACHED_VALUES = 1 << 20
_BAND_WORK = 1 << 24
_FEWEST_ROWS = 64
_MOST_AXES = 64
_LEAST_AXIS = 1e-6
_LEAST_BLOCK = 0.02
"""As a share of the typical curvature."""
_ROUNDING = 1e-5
_LEAST_LOSS = 0.2
"""As a share of the penalty. At the minimum it is more, unless the log odds are over 10."""
_TONING = 0.8


def fit_scores(
    design: Design,
    loss: Loss,
    start: Array,
    precondition_at: Callable[[Array], Preconditioner],
    curvature: float,
    tol: float = TOL,
) -> tuple[Array, Array]:
    """Return the weights (d, outputs) and biases that minimise the loss and the penalty."""
    passes, penalties = Passes(design.x, len(start)), np.append(design.penalties, 0)

    def objective(point: Array) -> tuple[float, Array]:
        value, slope = passes.loss(point, loss)
        pull = penalties * point
        return value + float(np.vdot(pull, point)) / 2, slope + pull

    def descend(point: Array, tol: float) -> tuple[Array, bool]:
        for steps in _STAGES:
            point, converged = minimize(objective, point, tol, precondition_at(point), steps)
            if converged:
                break
        return point, converged

    point, converged = descend(_toned_down(design, loss, start), tol)
    if converged and design.has_outlier(curvature):
        # Once that row is fitted, the problem is far flatter than it was scaled for.
        point, _ = descend(point, tol / 1000)
    if not converged:
        add_note(
            "a linear model stopped before it converged; scale the features "
            "(--normalize safe-zscore) or raise its penalty"
        )
    return design.restored(point[:, :-1]), point[:, -1]


def _toned_down(design: Design, loss: Loss, start: Array) -> Array:
    """Shrink a start that is so sure of every row that the loss shows no curvature there."""
    penalty, rows = float((start[:, :-1] ** 2 @ design.penalties).sum()) / 2, sampled(len(design.x))
    scores, factor = sample_scores(design, start), 1.0
    while rows.step * loss(factor * scores, rows)[0] < _LEAST_LOSS * factor**2 * penalty:
        factor *= _TONING
    return factor * start


class Passes:
    """Sums over all rows: a band for each thread, in blocks that stay in the cache."""

    def __init__(self, x: Array, outputs: int) -> None:
        self._x, self._shape = x, (outputs, x.shape[1] + 1)
        size = max(min(_CACHED_SCORES // outputs, _CACHED_VALUES // x.shape[1]), _FEWEST_ROWS)
        band_count = 2 * round(x.size * (outputs + 4) / _BAND_WORK / 2) or 1
        per_band = -(-len(x) // (size * band_count))
        blocks = spans(len(x), -(-len(x) // (per_band * band_count)))
        self._bands = [blocks[band] for band in spans(len(blocks), per_band)]

    def loss(self, point: Array, loss: Loss) -> tuple[float, Array]:
        """Return the loss at this point, and its gradient."""
        rounded = point.astype(np.float32, order="F")  # As the product wants its weights.
        return self.sums(lambda rows: loss(_scores(self._x[rows], rounded), rows))

    def sums(self, factors_of: Callable[[slice], tuple[float, Array]]) -> tuple[float, Array]:
        """Add up a number for each block, and its rows and a one times factors (outputs, rows)."""

        def add_up(band: list[slice]) -> tuple[float, Array]:
            total, sums = 0.0, np.zeros(self._shape)
            for rows in band:
                value, factors = factors_of(rows)
                sums[:, :-1] += row_sums(factors, self._x[rows])
                sums[:, -1] += factors.sum(axis=1)
                total += value
            return total, sums

        bands = thread_stream(add_up, self._bands)
        return reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]), bands)


def preconditioner(design: Design, point: Array, curvatures: Array) -> Preconditioner:
    """Take each output's second derivatives (outputs, `sampled` rows) at this point.

    The rows that bend the loss lie near the boundaries. So along the weights and the bias every
    output gets its own Hessian, while across them the rows' covariance serves all.
    """
    totals = curvatures.sum(axis=1, keepdims=True, dtype=float)
    typical = float(totals.mean())
    hessian = design.hessian(typical)
    inverse = 1 / hessian if hessian.ndim == 1 else np.linalg.inv(hessian)
    from_penalty = np.mean(design.penalties / diagonal(hessian))
    scales = (totals / typical * (1 - from_penalty) + from_penalty).clip(_LEAST_BLOCK)

    weights = point[:, :-1]
    squares, mix = leading_eigenpairs(times(weights, hessian) @ weights.T, _MOST_AXES)
    kept = squares > _LEAST_AXIS * squares[:1]
    axes = np.zeros((np.count_nonzero(kept) + 1, point.shape[1]))
    axes[:-1, :-1], axes[-1, -1] = (mix / np.sqrt(squares)).T[kept] @ weights, typical**-0.5
    along = sample_scores(design, axes)
    blocks = np.array([(along * each) @ along.T for each in curvatures], float)
    blocks += (axes[:, :-1] * design.penalties) @ axes[:, :-1].T
    blocks += (_LEAST_BLOCK + _ROUNDING * blocks) * np.eye(len(axes))
    # The second term takes back what `inverse` does along the axes.
    counted = np.diag(np.arange(len(axes)) < len(axes) - 1) / scales[:, :, None]
    corrections = np.linalg.inv(blocks) - counted

    def precondition(slope: Array) -> Array:
        guess = (corrections @ (slope @ axes.T)[:, :, None])[:, :, 0] @ axes
        guess[:, :-1] += times(slope[:, :-1], inverse) / scales
        return guess

    return precondition


def sample_scores(design: Design, point: Array) -> Array:
    """Return the float32 scores (outputs, `sampled` rows)."""
    return _scores(design.x[sampled(len(design.x))], point.astype(np.float32))


def _scores(x: Array, point: Array) -> Array:
    return np.add(thin_product(x, point[:, :-1].T).T, point[:, -1:], order="C")
