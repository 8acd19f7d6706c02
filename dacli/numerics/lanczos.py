"""The leading eigenvectors of a large matrix, from its products with a few vectors."""

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.products import thin_product

_BLOCK = 4
_SPARE_VECTORS = 48
_MOST_SHARE = 0.5
"""With more vectors than this share of the side, solving in full is as fast."""
_GROWTH = 1.25
_ROUNDINGS = 10


def lanczos_eigenpairs(gram: Array, count: int) -> tuple[Array, Array] | None:
    """Return the `count` largest eigenvalues, falling, and their vectors, to the type's rounding.

    This is the block Lanczos method (Golub and Underwood 1977). None means that the matrix has
    to be solved in full: it is small, of low rank, or has a value that repeats too often.
    """
    side, due = len(gram), 4 * count + _SPARE_VECTORS
    most = min(int(_MOST_SHARE * side), 4 * due)
    if due * _GROWTH > most:
        return None
    basis, projected = np.empty((most, side), gram.dtype), np.zeros((most, most))
    # The start has no say in the result, so it needs no seed of the user's.
    rest = np.random.default_rng(0).standard_normal((_BLOCK, side), gram.dtype) @ gram
    rounding = _ROUNDINGS * float(np.finfo(gram.dtype).eps)
    for end in range(_BLOCK, most + 1, _BLOCK):
        new, known = slice(end - _BLOCK, end), basis[:end]
        precise = rest.astype(float)
        squares, turn = np.linalg.eigh(precise @ precise.T)
        if not squares[0] > max(1e-6 * squares[-1], (100 * rounding * projected[0, 0]) ** 2):
            return None
        basis[new] = (turn / np.sqrt(squares)).T @ precise
        rest = np.ascontiguousarray(thin_product(gram, basis[new].T).T)
        # Twice, since rounding leaves a little of the known vectors.
        for _ in range(2):
            shares = rest @ known.T
            projected[new, :end] += shares
            rest -= shares @ known
        if end >= due:
            values, mix = np.linalg.eigh(projected[:end, :end])
            values, mix = values[::-1][:count], mix[:, ::-1][:, :count]
            if np.linalg.norm(mix[new].T @ rest, axis=1).max() <= rounding * values[0]:
                # It finds no more copies of a value than it has vectors in a block.
                repeats = values[: 1 - _BLOCK] - values[_BLOCK - 1 :] <= 10 * rounding * values[0]
                return None if repeats.any() else (values, known.T @ mix)
            due = int(end * _GROWTH)
    return None
