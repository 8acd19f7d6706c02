"""Small problems that many tests share."""

import numpy as np

from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.normalize import parse_steps
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve


def blobs(seed=0, count=90, width=4, classes=3, shift=0.0, spread=1.0):
    """Gaussian classes, sorted by class, around the same positive means for every seed."""
    means = np.random.default_rng(99).uniform(5, 12, (classes, width))
    y = np.arange(count) * classes // count
    return means[y] + spread * np.random.default_rng(seed).normal(size=(count, width)) + shift, y


def labeled(x, y):
    y = np.asarray(y)
    return Labeled(Rows.of(np.asarray(x, float)), y, tuple(map(str, range(y.max() + 1))))


def solved(x, y, target, method, classifier, normalize="none", seed=0):
    settings = ModelSettings(classifier, parse_steps(normalize), seed)
    return solve({"source": (x, np.asarray(y).astype(str))}, target, settings, method)


def predicted(solution):
    return np.array(solution.classes)[solution.adapted.probabilities.argmax(axis=1)]
