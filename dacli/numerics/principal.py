"""Principal axes, found exactly through the thinner side of the matrix."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.eigen import leading_eigenpairs
from dacli.numerics.products import column_gram, quick_precision, row_gram

_QUICK_SHARE = 1e-4
_SPARE_AXES = 32
_POWER_STEPS = 4
_ROUNDING_SHARE = 1e-6


@dataclass(frozen=True)
class RowSpace:
    """The rows of a wide matrix in an orthonormal basis of their own span.

    A linear model with a ridge penalty has the same solution in these coordinates, which number
    at most the rows.
    """

    x: Array
    center: Array
    vectors: Array
    lengths: Array

    @staticmethod
    def of(x: Array, center: Array | None = None, count: int | None = None) -> "RowSpace":
        """Take the rows from `center`, or else from their mean; `count` keeps only so many axes."""
        center = x.mean(axis=0, dtype=float) if center is None else center
        squares, vectors = leading_eigenpairs(row_gram(x, center), count)
        return RowSpace(x, center, vectors, np.sqrt(squares))

    @property
    def coordinates(self) -> Array:
        """(n, rank): the centred rows along the principal axes."""
        return self.vectors * self.lengths

    def lift(self, directions: Array) -> Array:
        """Turn directions (rank, k) in these coordinates into directions (d, k) of features."""
        mix = (self.vectors / self.lengths) @ directions
        tiles = thread_map(
            lambda span: (self.x[:, span] - self.center[span]).T @ mix,
            spans(self.x.shape[1], 2048),
        )
        return np.concatenate(tiles)


def principal_axes(x: Array, count: int) -> tuple[Array, Array]:
    """Return the mean (d,) and the leading axes (d, k).

    k is `count`, or the rank of the centred matrix if that is less.
    """
    if x.shape[1] > len(x):
        space = RowSpace.of(x, count=count)
        return space.center, space.lift(np.eye(len(space.lengths)))
    center = x.mean(axis=0, dtype=float)
    return center, leading_eigenpairs(column_gram(x, center), count)[1]


def quick_principal_axes(x: Array, count: int) -> tuple[Array, Array]:
    """Return `principal_axes`, through float32 if the axes stand far above its rounding."""
    if count <= x.shape[1] <= len(x) and quick_precision(x) is np.float32:
        center = x.mean(axis=0, dtype=float)
        values, axes = leading_eigenpairs(
            column_gram(x, center, np.float32).astype(np.float32), count
        )
        if len(values) == count and values[-1] > _QUICK_SHARE * values[0]:
            return center, axes
    return principal_axes(x, count)


def rough_axes(x: Array, count: int, seed: int) -> Array:
    """Return at most `count` orthonormal axes that hold nearly as much of x as the leading ones.

    This is subspace iteration (Halko, Martinsson and Tropp 2011), about the origin and in the
    precision of x. Its time grows only with the size of x.
    """
    if x.shape[1] <= count:
        return np.eye(x.shape[1], dtype=x.dtype)
    tall = x if len(x) >= x.shape[1] else x.T
    mix = np.random.default_rng(seed).standard_normal((len(tall), count + _SPARE_AXES), x.dtype)
    for _ in range(_POWER_STEPS):
        basis = _orthonormal(tall.T @ mix)
        mix = tall @ basis
    squares, turn = leading_eigenpairs((mix.T @ mix).astype(float), count)
    real = squares > _ROUNDING_SHARE * squares.max(initial=0)
    if not real.any():
        return np.eye(x.shape[1], 1, dtype=x.dtype)
    if tall is x:
        return basis @ turn[:, real].astype(x.dtype)
    return mix @ (turn[:, real] / np.sqrt(squares[real])).astype(x.dtype)


def _orthonormal(columns: Array) -> Array:
    precise = columns.astype(float)
    squares, vectors = leading_eigenpairs(precise.T @ precise)
    return (precise @ (vectors / np.sqrt(squares))).astype(columns.dtype)
