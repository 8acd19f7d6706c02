"""Check the arguments of a solve, without copying the clouds."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from dacli.core.arrays import Array
from dacli.core.errors import InputError


def check_settings(reg: object, tol: object) -> None:
    if not (reg is None or (isinstance(reg, Real) and 0 <= float(reg) < math.inf)):
        raise InputError(f"reg must be a finite number >= 0, got {reg!r}")
    if not (isinstance(tol, Real) and 0 < float(tol) < math.inf):
        raise InputError(f"tol must be a finite number > 0, got {tol!r}")


def real_array(values: ArrayLike, name: str) -> Array:
    """Return `values` as an array of a numeric type: its own, where it has one."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "O" or (array.dtype.kind == "f" and array.itemsize > 8):
            array = array.astype(np.float64)
        if array.dtype.kind in "biuf":
            return array
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{name} must be a dense array of real numbers")


def point_matrices(X_source: ArrayLike, X_target: ArrayLike) -> tuple[Array, Array]:
    """Return both clouds as matrices of one width."""
    source, target = _matrix(X_source, "X_source"), _matrix(X_target, "X_target")
    if source.shape[1] != target.shape[1]:
        raise InputError(
            f"X_source has {source.shape[1]} features and X_target has {target.shape[1]}; "
            "they must be the same"
        )
    return source, target


def masses(weights: ArrayLike | None, count: int) -> Array:
    """Return the weights of `count` rows, summing to one; None means equal weights."""
    if weights is None:
        return np.full(count, 1 / count)
    shares = real_array(weights, "source_weights").astype(np.float64)
    if shares.shape != (count,):
        raise InputError(f"source_weights must have the shape ({count},), got {shares.shape}")
    if not (np.isfinite(shares).all() and shares.min() >= 0 and shares.max() > 0):
        raise InputError("source_weights must be finite, non-negative and not all zero")
    shares /= shares.max()
    return shares / shares.sum()


def _matrix(points: ArrayLike, name: str) -> Array:
    matrix = real_array(points, name)
    if matrix.ndim != 2 or matrix.size == 0:
        raise InputError(
            f"{name} must have the shape (rows, features), with at least one of each, "
            f"got {matrix.shape}"
        )
    return matrix
