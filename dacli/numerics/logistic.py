"""Logistic regression, with the penalty and the weights as scikit-learn counts them."""

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.linear_loss import TOL, fit_scores

_CURVATURE = 0.05
_SURE = 30.0
"""Log odds are cut off here, which keeps float32 clear of overflow and of slow subnormals."""


def fit_log_odds(
    x: Array, positive: Array, weights: Array, C: float, tol: float = TOL
) -> tuple[Array, Array]:
    """Fit one two-class model to centred rows for each row of `weights` (models, n)."""
    total = weights.sum() / len(weights)
    shares, signs = (weights / total).astype(np.float32), 1 - 2 * positive.astype(np.float32)
    signed_shares = shares * signs

    def loss(scores: Array, rows: slice) -> tuple[float, Array]:
        errors = np.multiply(scores, signs[rows], out=scores)
        within = errors.clip(-_SURE, _SURE)
        odds = np.exp(within)
        losses = np.log(1 + odds) + np.maximum(errors - _SURE, 0)
        return float((losses * shares[:, rows]).sum()), odds / (1 + odds) * signed_shares[:, rows]

    return fit_scores(x, loss, len(weights), 1 / (C * total), 2 * _CURVATURE, tol)


def fit_class_scores(x: Array, y: Array, weights: Array, C: float) -> tuple[Array, Array]:
    """Return the weights (d, classes) and biases whose softmax fits centred rows."""
    shares = (weights / weights.sum()).astype(np.float32)

    def loss(scores: Array, rows: slice) -> tuple[float, Array]:
        truth = y[rows], np.arange(scores.shape[1])
        scores -= scores.max(axis=0)
        wanted = scores[truth]
        totals = np.exp(scores.clip(-_SURE, 0, out=scores), out=scores).sum(axis=0)
        scores *= shares[rows] / totals
        scores[truth] -= shares[rows]
        return float(shares[rows] @ (np.log(totals) - wanted)), scores

    classes = int(y.max()) + 1
    return fit_scores(x, loss, classes, 1 / (C * weights.sum()), _CURVATURE / classes)
