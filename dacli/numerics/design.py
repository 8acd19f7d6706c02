"""The rows that a linear model is fitted to, in float32 and in a basis where that is enough."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.core.rows import Rows

_MOST_WHITENED = 300
_SAMPLE_ROWS = 4000
_CHUNK_VALUES = 1 << 19
_LARGEST_SQUARE = 1e24
_LEAST_EIGENVALUE = 1e-4
"""Of the correlations. Below it, float32 would blur the differences between columns."""
_ROUNDINGS = 100
_OUTLIER_SHARE = 0.1
_DWARFING = 1e3


@dataclass(frozen=True)
class Design:
    """A model of these rows pays `penalties` / 2 for the square of each weight.

    A `curvature` is the loss's typical second derivative in one score.
    """

    x: Array
    """Centred."""
    penalties: Array
    moments: Array
    """About the covariance of x or, for many columns, only its diagonal."""
    basis: Array
    """A matrix, or a factor for each column, that leads from the centred rows to x."""

    @staticmethod
    def of(x: Array, center: Array | None, ridge: float, curvature: float) -> "Design":
        """Without a `center`, the rows are centred already."""
        penalties, same = np.full(x.shape[1], ridge), np.ones(x.shape[1])
        with np.errstate(over="ignore", invalid="ignore"):
            rounded = x.astype(np.float32, copy=False) if center is None else _rounded(x, center)
            design = Design(rounded, penalties, _moments(rounded), same)
        if design._suits_float32(curvature):
            return design
        centred = x.astype(float) if center is None else x - center
        basis = replace(design, moments=_moments(centred))._round_basis(curvature)
        rounded = Rows.of(centred).apply(lambda chunk: times(chunk, basis).astype(np.float32))
        lengths = basis**2 if basis.ndim == 1 else (basis**2).sum(axis=0)
        return Design(rounded, ridge * lengths, _moments(rounded), basis)

    def hessian(self, curvature: float) -> Array:
        """Return it in the shape of `moments`."""
        penalties = self.penalties if self.moments.ndim == 1 else np.diag(self.penalties)
        return curvature * self.moments + penalties

    def restored(self, weights: Array) -> Array:
        """Turn weights (outputs, d) of x into weights (d, outputs) of the rows as they came."""
        return times(weights, self.basis.T).T

    def has_outlier(self, curvature: float) -> bool:
        """Tell whether one value makes up much of a column's curvature, and dwarfs the penalty."""
        squares = diagonal(self.moments) * len(self.x)
        dwarfing = _DWARFING * self.penalties * len(self.x) / curvature
        limits = np.maximum(squares * max(_OUTLIER_SHARE, 10 / len(self.x)), dwarfing)
        if (limits >= squares).all() or max(self.x.max(), -self.x.min()) <= limits.min() ** 0.5:
            return False
        return bool((np.maximum(self.x.max(axis=0), -self.x.min(axis=0)) > np.sqrt(limits)).any())

    def _suits_float32(self, curvature: float) -> bool:
        if not diagonal(self.moments).max() < _LARGEST_SQUARE:
            return False
        if self.moments.ndim == 2:
            hessian = self.hessian(curvature)
            try:
                np.linalg.cholesky(hessian - np.diag(_LEAST_EIGENVALUE * hessian.diagonal()))
            except np.linalg.LinAlgError:
                return False
        return True

    def _round_basis(self, curvature: float) -> Array:
        """Return one that whitens the Hessian, or its diagonal, and keeps the penalty diagonal."""
        hessian = self.hessian(curvature)
        factors = 1 / np.sqrt(diagonal(hessian))
        if hessian.ndim == 1:
            return factors
        correlations = hessian * factors * factors[:, None] + 1e-9 * np.eye(len(factors))
        basis = (np.linalg.inv(np.linalg.cholesky(correlations)) * factors).T
        return basis @ np.linalg.eigh(basis.T @ basis)[1]


def sampled(count: int) -> slice:
    """Return enough of so many rows to estimate a curvature."""
    return slice(None, None, -(-count // _SAMPLE_ROWS))


def diagonal(matrix: Array) -> Array:
    """Return that of a matrix, which may be given as its diagonal alone."""
    return matrix if matrix.ndim == 1 else matrix.diagonal()


def times(rows: Array, matrix: Array) -> Array:
    """Multiply by a matrix, which may be given as its diagonal alone."""
    return rows * matrix if matrix.ndim == 1 else rows @ matrix


def _rounded(x: Array, center: Array) -> Array:
    rounded = np.empty(x.shape, np.float32)

    def write(rows: slice) -> None:
        with np.errstate(over="ignore"):
            np.subtract(x[rows], center, out=rounded[rows])

    thread_map(write, spans(len(x), _CHUNK_VALUES // x.shape[1]))
    return rounded


def _moments(x: Array) -> Array:
    squares = np.einsum("ij,ij->j", x, x).astype(float) / len(x)
    if x.shape[1] > _MOST_WHITENED:
        return squares
    sample = x[sampled(len(x))]
    moments = (sample.T @ sample).astype(float) / len(sample)
    # The sample can miss the few rows where a column is not zero.
    squares = np.where(moments.diagonal() < squares / 2, squares, moments.diagonal())
    # A little more, so that rounding leaves no eigenvalue below zero.
    np.fill_diagonal(moments, squares * (1 + _ROUNDINGS * float(np.finfo(x.dtype).eps)))
    return moments
