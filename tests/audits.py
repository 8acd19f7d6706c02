"""Audits of a simulated target, repeated."""

import numpy as np

from dacli.evaluation.audited import audited_score
from dacli.evaluation.sampling import spread_draws, stand_in_weights, stratified_order


def simulated(shares, sureness, budget, skip=lambda confidence: 0, repeats=250, size=600):
    """Return the true accuracy and balanced accuracy, and the score of each audit."""
    rng, classes = np.random.default_rng(0), [str(code) for code in range(len(shares))]
    y = rng.choice(len(shares), size, p=shares)
    odds = np.exp(sureness * np.eye(len(shares))[y] + rng.normal(size=(size, len(shares))))
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    codes, order, scores = probabilities.argmax(axis=1), stratified_order(probabilities), []
    for seed in range(repeats):
        places = spread_draws(size, budget, seed)
        rows, weights = order[places], np.zeros(size)
        answered = rng.random(budget) >= skip(probabilities[rows].max(axis=1))
        weights[rows] = stand_in_weights(places, answered)
        truth = np.where(weights > 0, y.astype(str), "")
        scores.append(audited_score(truth, codes, classes, weights))
    hits = 100.0 * (codes == y)
    return hits.mean(), np.mean([hits[y == code].mean() for code in set(y)]), scores


def coverage(truth, intervals):
    return np.mean([low - 1e-9 <= truth <= high + 1e-9 for low, high in intervals])
