"""The target's class shares, when its features have moved as well."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.methods.auto.space import Projection
from dacli.methods.shift import Shift
from dacli.numerics.softmax import log_softmax, softmax

_SHRINKAGE = 0.1
_LOG_ODDS_DEVIATION = 1.3
_LOG_ODDS = np.linspace(-4, 4, 161)

_EM_ROUNDS = 50
_LEAST_GAIN = 0.05
"""In log likelihood per row."""
# Wrong shares do great harm, so the test must have had the rows to object, and not come near it.
_FEWEST_ROWS, _LEAST_P_VALUE = 100, 0.1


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
    squares = np.square(offsets)
    # An offset that lies in a few directions is as large in each of them, however many others
    # there are. A Gaussian one has a third as many effective directions as it has in all.
    least = squares[squares.sum(axis=1).argmin()] + noise / width
    directions = min(3 * least.sum() ** 2 / np.square(least).sum(), width)
    fit = -directions / 2 * np.log(squares.sum(axis=1) + noise)
    share = softmax((fit - (_LOG_ODDS / _LOG_ODDS_DEVIATION) ** 2 / 2)[None])[0] @ second
    return np.array([1 - share, share])


def shares_under_offset(projection: Projection, seed: int) -> Array | None:
    """Return new class shares if they and one offset explain the whole shift.

    Both are fitted by EM, with Gaussian classes. That is exact for a mere offset and misleading
    otherwise, so the test for label shift has to agree once the offset is taken away.
    """
    source, target = projection.source, projection.target[: projection.sampled]
    if len(target) < _FEWEST_ROWS:
        return None
    means, start = source.class_means(), source.shares()
    residuals = source.rows.dense() - means[source.y]
    within = residuals.T @ residuals / len(residuals)
    within += (_SHRINKAGE * np.trace(within) / len(within) + 1e-6) * np.eye(len(within))
    whitening = np.linalg.inv(np.linalg.cholesky(within)).T
    rows, centres = target @ whitening, means @ whitening

    def expect(shares: Array, origin: Array) -> tuple[float, Array]:
        placed = centres - origin
        scores = rows @ placed.T - np.square(placed).sum(axis=1) / 2 + np.log(shares)
        posteriors = log_softmax(scores)
        counts = np.exp(posteriors).sum(axis=0)
        return float(np.mean(scores - posteriors)), (counts + start) / (len(rows) + 1)

    def fit(origin: Array) -> tuple[float, Array]:
        likelihood, shares = expect(start, origin)
        for _ in range(_EM_ROUNDS):
            likelihood, shares = expect(shares, shares @ centres)
        return likelihood, shares

    matched, in_place = start @ centres, projection.move @ whitening
    near, far = fit(in_place), fit(matched)
    # A target of one class fits every class equally well, and then the least offset decides.
    likelihood, shares = far if far[0] > near[0] + _LEAST_GAIN else near
    # Each free share gains a little by chance.
    if likelihood - expect(start, matched)[0] < _LEAST_GAIN + 2 * len(start) / len(rows):
        return None
    left = Shift.of(source, Rows.of(target + shares @ means), seed)
    return shares if left.shares_p_value > _LEAST_P_VALUE else None
