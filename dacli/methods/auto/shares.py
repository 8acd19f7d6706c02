"""The target's class shares, when its features have moved as well."""

import numpy as np

from dacli.core.arrays import Array
from dacli.methods.auto.space import Projection
from dacli.numerics.softmax import softmax

_SHRINKAGE = 0.1
_LOG_ODDS_DEVIATION = 1.3
_LOG_ODDS = np.linspace(-4, 4, 161)


def likely_shares(projection: Projection) -> Array:
    """Split the mean's move into a change of two classes' shares and an offset.

    The offset is taken to be as large along the line between the classes as it is along the
    others, where shares cannot cause it. This is the posterior mean. More classes span the very
    directions that offsets favour, so they keep the source's shares.
    """
    source = projection.source
    shares = source.shares()
    if len(shares) > 2:
        return shares
    both = source.rows.dense(), projection.target[: projection.sampled]
    width = source.rows.width
    covariance = sum(x.T.astype(float) @ x / len(x) for x in both) / 2
    root = np.linalg.cholesky(covariance + _SHRINKAGE / width * np.eye(width))
    between = np.linalg.solve(root, np.diff(source.class_means(), axis=0)[0])
    second = 1 / (1 + np.exp(-_LOG_ODDS) * shares[0] / shares[1])
    offsets = np.linalg.solve(root, projection.move) - np.outer(second - shares[1], between)
    noise = width * sum(1 / len(x) for x in both) / 2
    fit = -width / 2 * np.log(np.square(offsets).sum(axis=1) + noise)
    share = softmax((fit - (_LOG_ODDS / _LOG_ODDS_DEVIATION) ** 2 / 2)[None])[0] @ second
    return np.array([1 - share, share])
