"""Tasks drawn with a known shift, as (source x, source y, target x, target y)."""

import numpy as np

from dacli.classifiers import CLASSIFIERS
from dacli.methods import METHODS
from tests.problems import predicted, solved


def class_shares(seed, source, target, count=3000, width=5, separation=2.0):
    """Gaussian classes whose shares change."""
    rng = np.random.default_rng(seed)
    means = np.linalg.qr(rng.normal(size=(width, width)))[0][: len(source)] * separation / 2**0.5

    def draw(shares):
        y = rng.choice(len(shares), count, p=shares)
        return means[y] + rng.normal(size=(count, width)), y

    return *draw(source), *draw(target)


def curved_boundary(seed, mean, deviation, counts=(3000, 3000), width=2, curve=np.square):
    """One p(y | x) that no line fits, and a first column that moves and narrows."""
    rng = np.random.default_rng(seed)

    def draw(count, mean, deviation):
        x = rng.normal(size=(count, width))
        x[:, 0] = mean + deviation * x[:, 0]
        return x, (x[:, 1] + rng.logistic(0, 0.25, count) > curve(x[:, 0]) - 1).astype(int)

    return *draw(counts[0], 0, 1), *draw(counts[1], mean, deviation)


def accuracy(task, method="none", classifier="logistic", **parameters):
    x, y, target, truth = task
    classifier = CLASSIFIERS[classifier]()
    normalize = "safe-zscore" if classifier.wants_scaling else "none"
    solution = solved(x, y, target, METHODS[method](**parameters), classifier, normalize)
    return 100 * np.mean(predicted(solution) == truth.astype(str))


def recovered_share(task, method, **parameters):
    """Of the gap between the source model and the same model trained on the target's labels."""
    plain, oracle = accuracy(task), accuracy((*task[2:], *task[2:]))
    assert oracle - plain > 3
    return (accuracy(task, method, **parameters) - plain) / (oracle - plain)
