"""The classifiers that `auto` combines. Each gives probabilities of the classes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dacli.classifiers.logistic import Logistic
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.methods.auto.space import Space
from dacli.numerics.discrepancy import class_factor
from dacli.numerics.graph import propagated
from dacli.numerics.kernels import Landmarks, evenly_spaced
from dacli.numerics.manifold_ridge import ManifoldRidge
from dacli.numerics.neighbours import nearest, summed
from dacli.numerics.softmax import softmax

Classify = Callable[[Labeled, Array], Array]

_VOTERS = 5
_LINE = Logistic(C=10)

_DISCRIMINANT_ROUNDS = 3
_SHRINKAGE = 0.1
_SOURCE_ROWS_IN_MEAN = 5
_DISCRIMINANT_SMOOTHING = 0.3

_LANDMARKS = 600
_KERNEL_WIDTH = 0.5
_RIDGE, _SMOOTHNESS, _MATCHING = 0.1, 5.0, 5.0
_CLUSTER_ROUNDS = 8
_SHARPNESS = 15.0


def normalised(beliefs: Array) -> Array:
    beliefs = beliefs + 1e-12
    return beliefs / beliefs.sum(axis=1, keepdims=True)


def line(source: Labeled, x: Array) -> Array:
    """Logistic regression, as if all classes were equally common."""
    balanced = replace(source, weights=source.balanced_shares() * len(source.y))
    return _LINE.fit(balanced, 0).probabilities(Rows.of(x))


def votes(source: Labeled, x: Array) -> Array:
    """The nearest source rows' classes, as if all classes were equally common."""
    count = int(np.clip(np.median(source.counts()), 1, _VOTERS))
    found = nearest(source.rows.dense(), Rows.of(x), count)
    truth = source.one_hot() / source.counts()
    return normalised(summed(truth, found))


def smoothed(space: Space, beliefs: Array, share: float = 0.8) -> Array:
    """Spread the sample's beliefs over its neighbour graph."""
    return normalised(propagated(space.adjacency, beliefs, share))


def discriminant(space: Space, beliefs: Array) -> Array:
    """A linear discriminant, fitted a few times to the source and the sample as last labelled.

    Each class's mean follows the target's rows, so every class may have moved in its own way.
    """
    source, sample = space.source, space.sample.astype(float)
    x, counts, source_means = source.rows.dense(), source.counts(), source.class_means()
    scatter = x.T @ x + sample.T @ sample
    for _ in range(_DISCRIMINANT_ROUNDS):
        sizes, sums = beliefs.sum(axis=0), beliefs.T @ sample
        pooled = (source_means * counts[:, None] + sums) / (counts + sizes)[:, None]
        within = (scatter - pooled.T * (counts + sizes) @ pooled) / (len(x) + len(sample))
        within += (_SHRINKAGE * np.trace(within) / len(within) + 1e-6) * np.eye(len(within))
        own = (sums + _SOURCE_ROWS_IN_MEAN * source_means) / (sizes + _SOURCE_ROWS_IN_MEAN)[:, None]
        means = (own + pooled) / 2
        weights = np.linalg.solve(within, means.T)
        bias = np.log(sizes + 1) - (means.T * weights).sum(axis=0) / 2
        beliefs = smoothed(space, softmax(sample @ weights + bias), _DISCRIMINANT_SMOOTHING)
    others = space.target[space.sampled :]
    return np.vstack([beliefs, softmax(others @ weights.astype(np.float32) + bias)])


def clusters(space: Space, beliefs: Array) -> Array:
    """A kernel classifier whose scores agree between the sample's neighbours, and whose classes
    have the same mean scores in both domains. This is MEDA without matching the domains' means,
    which would force the source's class shares on the target.
    """
    from scipy.sparse import block_diag, csr_array, eye_array

    source, count = space.source, len(space.source.y)
    x = np.vstack([source.rows.dense(), space.sample])
    kernel = Landmarks(evenly_spaced(x, _LANDMARKS)).features(x, _KERNEL_WIDTH).astype(float)
    laplacian = block_diag([csr_array((count, count)), eye_array(space.sampled) - space.adjacency])
    ridge = _RIDGE * np.eye(kernel.shape[1])
    regression = ManifoldRidge(kernel, source.one_hot(), _SMOOTHNESS * laplacian, ridge)
    labels = beliefs.argmax(axis=1)
    for _ in range(_CLUSTER_ROUNDS):
        penalty = _MATCHING**0.5 * class_factor(source.y, labels)
        scores = kernel[count:] @ regression.coefficients(penalty)
        earlier, labels = labels, scores.argmax(axis=1)
        if np.array_equal(earlier, labels):
            break
    return softmax(_SHARPNESS * scores)
