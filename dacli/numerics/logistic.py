"""Logistic regression, with the penalty and the weights as scikit-learn counts them."""

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.descent import Preconditioner
from dacli.numerics.design import Design, sampled, times
from dacli.numerics.linear_loss import TOL, Passes, fit_scores, preconditioner, sample_scores

_CURVATURE = 0.05
_LEAST_VARIANCE = 1e-3
"""Of a row's class, as a share of the usual one: the start may be surer than the solution."""
_SURE = 30.0
"""Log odds are cut off here, which keeps float32 clear of overflow and of slow subnormals."""
_LEAST_SPREAD = 0.03
"""The start takes at least this share of the variance between classes to lie within them."""
_NOISE_SPREAD = 1.5


def fit_log_odds(
    x: Array,
    positive: Array,
    weights: Array,
    C: float,
    tol: float = TOL,
    center: Array | None = None,
) -> tuple[Array, Array]:
    """Fit a two-class model of x - center for each row of `weights` (models, n).

    Without a `center`, x has to be about centred.
    """
    total = float(weights.sum()) / len(weights)
    shares, signs = (weights / total).astype(np.float32), 1 - 2 * positive.astype(np.float32)
    signed_shares = shares * signs

    def loss(scores: Array, rows: slice) -> tuple[float, Array]:
        errors = np.multiply(scores, signs[rows], out=scores)
        odds = np.exp(errors.clip(-_SURE, _SURE))
        totals = 1 + odds
        losses = np.maximum(np.log(totals), errors, out=errors)
        losses *= shares[:, rows]
        odds /= totals
        odds *= signed_shares[:, rows]
        return float(losses.sum()), odds

    curvature, some = 2 * _CURVATURE, sampled(len(x))
    design = Design.of(x, center, 1 / (C * total), curvature)
    both = _discriminants(design, positive.astype(np.intp), shares, 2, curvature)

    def precondition_at(point: Array) -> Preconditioner:
        variances = (1 - np.tanh(sample_scores(design, point) / 2) ** 2) / 4
        return preconditioner(design, point, _curvatures(variances, shares[:, some], curvature))

    return fit_scores(design, loss, both[:, 1] - both[:, 0], precondition_at, curvature, tol)


def fit_class_scores(
    x: Array, y: Array, weights: Array, C: float, center: Array
) -> tuple[Array, Array]:
    """Return the weights (d, classes) and biases of x - center whose softmax fits."""
    shares = (weights / weights.sum()).astype(np.float32)

    def loss(scores: Array, rows: slice) -> tuple[float, Array]:
        flat, truth = scores.ravel(), y[rows] * scores.shape[1] + np.arange(scores.shape[1])
        scores -= scores.max(axis=0)
        wanted = flat[truth]
        totals = _odds(scores).sum(axis=0)
        scores *= shares[rows] / totals
        flat[truth] -= shares[rows]
        return float(shares[rows] @ (np.log(totals) - wanted)), scores

    classes = int(y.max()) + 1
    curvature, some = _CURVATURE / classes, sampled(len(x))
    design = Design.of(x, center, 1 / (C * weights.sum()), curvature)
    start = _contrasts(_discriminants(design, y, shares[None], classes, curvature)[0])

    def precondition_at(point: Array) -> Preconditioner:
        scores = sample_scores(design, point)
        chances = _odds(scores - scores.max(axis=0))
        chances /= chances.sum(axis=0)
        # What one class gains the others lose, which bends the loss a little more.
        variances = chances * (1 - chances) * (classes / (classes - 1))
        each = preconditioner(design, point, _curvatures(variances, shares[None, some], curvature))
        return lambda slope: _contrasts(each(slope))

    return fit_scores(design, loss, start, precondition_at, curvature)


def _odds(scores: Array) -> Array:
    """Overwrite scores that are at most zero."""
    return np.exp(scores.clip(-_SURE, 0, out=scores), out=scores)


def _contrasts(point: Array) -> Array:
    """Drop what all classes have in common, since it changes no probability."""
    return point - point.sum(axis=0) / len(point)


def _curvatures(variances: Array, shares: Array, usual: float) -> Array:
    return (variances + _LEAST_VARIANCE * usual) * _rescaled(shares)


def _rescaled(shares: Array) -> Array:
    """Let a sample's shares sum to one, even if it has missed all rows of any weight."""
    raised = shares + 1e-6 / shares.shape[1]
    return raised / raised.sum(axis=1, keepdims=True)


def _discriminants(
    design: Design, y: Array, shares: Array, classes: int, curvature: float
) -> Array:
    """Return a start (models, classes, d + 1): Fisher's, for Gaussian classes of one covariance.

    That covariance is only needed along the directions in which the means differ.
    """
    models, width, codes = len(shares), design.x.shape[1], np.arange(classes)[:, None]

    def members(rows: slice) -> tuple[float, Array]:
        return 0.0, (shares[:, None, rows] * (y[rows] == codes)).reshape(models * classes, -1)

    sums = Passes(design.x, models * classes).sums(members)[1].reshape(models, classes, -1)
    masses = sums[:, :, -1:].clip(1e-12)
    means, priors = sums[:, :, :-1] / masses, masses / masses.sum(axis=1, keepdims=True)
    center = priors.mT @ means
    means -= center

    hessian, flat = design.hessian(curvature), means.reshape(-1, width)
    axes = flat / hessian if hessian.ndim == 1 else np.linalg.solve(hessian, flat.T).T
    lengths = np.sqrt(np.einsum("ij,ij->i", times(axes, hessian), axes).clip(1e-200))
    axes = (axes / lengths[:, None]).reshape(means.shape)
    places, some = axes @ means.mT, sampled(len(y))
    point = np.concatenate([axes, -axes @ center.mT], axis=2).reshape(len(flat), -1)
    gaps = sample_scores(design, point).reshape(models, classes, -1) - places.take(y[some], axis=2)
    spread = (gaps * _rescaled(shares[:, some])[:, None]) @ gaps.mT
    # With many columns for the rows, these axes part even noise.
    least = _LEAST_SPREAD + _NOISE_SPREAD * min(width / len(y), 1)
    spread += least * (places * priors.mT) @ places.mT + 1e-6 * np.eye(classes)
    spread += (axes * design.penalties) @ axes.mT / (2 * curvature)
    weights = np.linalg.solve(spread, places).mT @ axes
    biases = np.log(priors) - (weights * (means / 2 + center)).sum(axis=2, keepdims=True)
    return np.concatenate([weights, biases], axis=2)
