"""Symmetric eigenproblems."""

import numpy as np

from dacli.core.arrays import Array


def leading_eigenpairs(gram: Array) -> tuple[Array, Array]:
    """Return the eigenvalues that stand above rounding, the largest first, and their vectors."""
    values, vectors = np.linalg.eigh(gram)
    real = values > values.max(initial=0) * len(values) * np.finfo(float).eps
    return values[real][::-1], np.ascontiguousarray(vectors[:, real][:, ::-1])


def matrix_power(gram: Array, exponent: float) -> Array:
    """Raise a positive semi-definite matrix to a power, leaving its null space at zero."""
    values, vectors = leading_eigenpairs(gram)
    scaled = vectors * values ** (exponent / 2)
    return scaled @ scaled.T


def best_ratio_axes(gain: Array, cost: Array, ridge: float, count: int) -> Array:
    """Return up to `count` unit vectors a with the largest a' gain a / a' (ridge I + cost cost') a.

    `cost` has few columns, so the root that turns this into an ordinary eigenproblem is a
    low-rank change of the identity.
    """
    directions, lengths, _ = np.linalg.svd(cost, full_matrices=False)
    shrunk = directions * (1 - np.sqrt(ridge / (ridge + lengths**2)))

    def whiten(columns: Array) -> Array:
        return columns - shrunk @ (directions.T @ columns)

    _, vectors = leading_eigenpairs(whiten(whiten(gain).T))
    axes = whiten(vectors[:, :count])
    return axes / np.linalg.norm(axes, axis=0)
