"""A permutation test that source and target are samples of one distribution."""

import numpy as np
from numpy.random import Generator

from dacli.core.arrays import Array
from dacli.methods.shift.chance import DRAWS, lengths, p_value, peaks
from dacli.methods.shift.sample import Sample
from dacli.methods.shift.views import Views
from dacli.numerics.eigen import matrix_power

_CLASSES_HEAD_START = 0.5
"""Of the shifts that matter, a change of shares is the faintest."""


def two_sample_p_value(views: Views, sample: Sample, random: Generator) -> float:
    """Compare the domains' means in each view, in single columns, and along the classes."""
    y = sample.y
    source, target = np.split(sample.copies, [len(y)])
    signs = np.concatenate([-source / source.sum(), target / target.sum()]).astype(np.float32)
    splits = np.tile(signs, (1 + DRAWS, 1))
    random.permuted(splits[1:], axis=1, out=splits[1:])
    gaps = [splits @ view for view in (_class_scores(views.sharp, y), *views.tested)]
    return p_value([*map(lengths, gaps), peaks(gaps[1])], _CLASSES_HEAD_START)


def _class_scores(x: Array, y: Array) -> Array:
    """Return each row's likeness to each class, which shows a small change of shares best.

    A source row is left out of its own class, or it would differ from the target's by that.
    """
    source, counts = x[: len(y)], np.bincount(y)
    members = np.equal.outer(np.arange(len(counts)), y).astype(x.dtype)
    scores = (x @ (members @ source).T).astype(float)
    scores[np.arange(len(y)), y] -= np.einsum("ij,ij->i", source, source)
    # Centring makes every row a little unlike all others together.
    others = np.tile(counts, (len(x), 1))
    others[np.arange(len(y)), y] -= 1
    scores += others * np.einsum("ij,ij->i", x, x)[:, None] / (len(x) - 1)
    scores /= np.maximum(others, 1)
    contrasts = scores - (scores @ counts / len(y))[:, None]
    contrasts -= contrasts.mean(axis=0)
    covariance = contrasts.T @ contrasts / len(x)
    ridge = 1e-3 * np.trace(covariance) * np.eye(len(counts))
    return (contrasts @ matrix_power(covariance + ridge, -0.5)).astype(x.dtype)
