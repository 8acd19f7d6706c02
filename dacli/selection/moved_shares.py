"""The class shares of a target whose columns have also been moved and stretched."""

from dataclasses import replace
from typing import cast

import numpy as np

from dacli.classifiers.held_out import held_out_scores
from dacli.classifiers.lda import LinearDiscriminant
from dacli.classifiers.linear import LinearModel
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.numerics.principal import quick_principal_axes
from dacli.numerics.softmax import softmax

_AXES = 48
_ROWS_PER_AXIS = 8
_LEAST_SPREAD = 0.2
"""Of a source column, as a share of its spread in both domains together."""
_CLASSIFIER = LinearDiscriminant(shrinkage=0.1)
_LEAST_SKILL = 0.75
"""The share of the way from guessing to no error that the source's classes must allow."""
_ROUNDS = 40
_LIKE_CONTRAST = (0.65, 1.25)
_MOST_DOUBT = 0.04
_COLLAPSED = 0.9


def moved_shares(source: Labeled, target: Array) -> Array | None:
    """Return the shares, or None unless the classes stand out clearly in both domains.

    In turn, each target column is given the mean and spread of a source with the present shares,
    and the shares are estimated anew by EM. Overlapping classes fit any shares that way.
    """
    x = source.rows.dense()
    scale = np.maximum(x.std(axis=0), _LEAST_SPREAD)
    count = int(np.clip(len(x) // _ROWS_PER_AXIS, 1, min(_AXES, x.shape[1])))
    axes = quick_principal_axes(x / scale, count)[1] / scale[:, None]
    if not axes.size:
        return None
    projected = replace(source, rows=Rows.of(x @ axes))
    if _skill(projected) < _LEAST_SKILL:
        return None
    model = cast(LinearModel, _CLASSIFIER.fit(projected, seed=0))
    weights, start = axes @ model.weights, source.shares()
    bias = model.bias - model.center @ model.weights - np.log(start)

    moments, standard, shares = _class_moments(source), _standard(target), start
    for _ in range(_ROUNDS):
        center, spread = _mixed(moments, shares)
        scores = standard @ (spread[:, None] * weights).astype(x.dtype) + center @ weights
        probabilities = softmax(scores + bias + np.log(shares.clip(1e-9)))
        shares = probabilities.mean(axis=0)

    # A map that mixes the columns blurs the classes, and EM then takes the blur for few of them.
    found = _contrast(scores, shares, None)
    expected = _contrast(x @ weights, shares, (shares / start)[source.y])
    alike = _LIKE_CONTRAST[0] * expected < found < _LIKE_CONTRAST[1] * expected
    sure = 1 - probabilities.max(axis=1).mean() <= _MOST_DOUBT
    return shares if alike and sure and shares.max() < _COLLAPSED else None


def moved_back(source: Labeled, target: Array, shares: Array | None) -> Array:
    """Give each target column the mean and spread of a source with these shares, or its own."""
    center, spread = _mixed(_class_moments(source), source.shares() if shares is None else shares)
    return _standard(target) * spread.astype(target.dtype) + center.astype(target.dtype)


def _class_moments(source: Labeled) -> tuple[Array, Array]:
    return source.class_means(), replace(source, rows=source.rows.map(np.square)).class_means()


def _mixed(moments: tuple[Array, Array], shares: Array) -> tuple[Array, Array]:
    center, square = (shares @ each for each in moments)
    return center, np.sqrt(np.maximum(square - center**2, 0))


def _standard(x: Array) -> Array:
    return (x - x.mean(axis=0)) / np.maximum(x.std(axis=0), 1e-4)


def _skill(source: Labeled) -> float:
    def probabilities(kept: Array, held: Array) -> Array:
        return _CLASSIFIER.fit(source.take(kept), seed=0).probabilities(source.rows.take(held))

    held, scores = held_out_scores(source, probabilities, folds=5, enough=1000)
    errors = np.count_nonzero(scores.argmax(axis=1) != held.y)
    # One more error than was seen keeps a few lucky rows from passing.
    return 1 - (errors + 1) / max(len(held.y) * (1 - source.shares().max()), 1)


def _contrast(scores: Array, shares: Array, row_weights: Array | None) -> float:
    """Return how much the rows differ in which classes they resemble."""
    scores = scores - (scores @ shares)[:, None]
    scores -= np.average(scores, axis=0, weights=row_weights)
    return float(np.average(scores**2 @ shares, weights=row_weights))
