"""Symmetric eigenproblems."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import serial_blas
from dacli.numerics.lanczos import lanczos_eigenpairs

# A smaller matrix is solved in full before SciPy has loaded.
_PARTIAL_SIDE = 1500


def leading_eigenpairs(gram: Array, count: int | None = None) -> tuple[Array, Array]:
    """Return the eigenvalues above rounding, at most the `count` largest, and their vectors."""
    side = len(gram)
    if count and (found := lanczos_eigenpairs(gram, count)):
        return found
    gram = gram.astype(float, copy=False)
    if count and side >= max(_PARTIAL_SIDE, 5 * count):
        from scipy.linalg import eigh

        with serial_blas():
            values, vectors = eigh(gram, subset_by_index=(side - count, side - 1))
    else:
        values, vectors = np.linalg.eigh(gram)
    real = np.flatnonzero(values > values.max(initial=0) * side * np.finfo(float).eps)[::-1][:count]
    return values[real], vectors.take(real, axis=1)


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
    # Below this the root would be rounded to a singular matrix.
    ridge = max(ridge, float(lengths[0] ** 2 * np.finfo(float).eps))
    shrunk = directions * (1 - np.sqrt(ridge / (ridge + lengths**2)))

    def whiten(columns: Array) -> Array:
        return columns - shrunk @ (directions.T @ columns)

    _, vectors = leading_eigenpairs(whiten(whiten(gain).T), count)
    axes = whiten(vectors)
    return axes / np.linalg.norm(axes, axis=0)
