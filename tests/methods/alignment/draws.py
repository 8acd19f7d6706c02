"""Domains drawn from a known distribution, as (x, y), and runs of the adversarial method."""

import numpy as np

from dacli.classifiers import CLASSIFIERS
from dacli.methods.alignment.adversarial import Adversarial
from tests.problems import predicted, solved


def moons(random, count, degrees=0, noise=0.1):
    y = random.integers(0, 2, count)
    arc = np.exp(1j * random.uniform(0, np.pi, count)) - (0.5 + 0.25j)
    points = (2 * y - 1) * arc * np.exp(1j * np.radians(degrees))
    return random.normal(np.column_stack([points.real, points.imag]), noise), y


def gaussians(random, count, width, means=(1.5,), shift=(), scale=1, share=0.5):
    """Two classes at -means and +means in the first columns."""
    y = (random.random(count) < share).astype(int)
    x = random.normal(size=(count, width))
    x[:, : len(means)] += np.outer(2 * y - 1, means)
    x[:, : len(shift)] += shift
    return x * scale, y


def ring(random, count, degrees=0, classes=3):
    y = random.integers(0, classes, count)
    angles = 2 * np.pi * y / classes + np.radians(degrees)
    return random.normal(3 * np.column_stack([np.cos(angles), np.sin(angles)])), y


def correlated(random, count, width):
    """The label depends on directions of little variance too."""
    fixed = np.random.default_rng(width)
    mixing = fixed.normal(size=(width, width)) / np.sqrt(np.arange(1, width + 1))[:, None]
    x = random.normal(size=(count, width)) @ mixing
    scores = x @ fixed.normal(size=width)
    return x, (scores / scores.std() + 0.3 * random.normal(size=count) > 0).astype(int)


def drawn(draw, count, seed=0, target=(), **source):
    """Return (x, y, target x, target y); `target` holds the arguments that differ there."""
    random = np.random.default_rng(seed)
    return *draw(random, count, **source), *draw(random, count, **source | dict(target))


def run(task, seed=0, normalize="safe-zscore", **parameters):
    """Return the target accuracy and the solution."""
    x, y, target, truth = task
    method, classifier = Adversarial(**parameters), CLASSIFIERS["logistic"]()
    solution = solved(x, y, target, method, classifier, normalize, seed)
    return 100 * np.mean(predicted(solution) == truth.astype(str)), solution
