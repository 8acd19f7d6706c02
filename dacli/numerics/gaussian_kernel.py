"""Exact blocks of the Gaussian kernel, each from one matrix product."""

from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array

_VANISHING = 700.0
"""exp(-x) is next to zero from here on, and slow to compute."""


class GaussianKernel:
    """exp(-gamma |a - b|^2) with fixed points b."""

    def __init__(self, points: Array, gamma: float) -> None:
        # Far from the origin, |a|^2 - 2ab + |b|^2 would lose the distances to rounding.
        self._center = points.mean(axis=0, dtype=float).astype(points.dtype)
        self._points = self._extended(points)
        self._rate = min(2 * gamma, float(np.finfo(float).max))

    def of(self, x: Array) -> Array:
        """Return (len(x), points)."""
        return self._block(self._extended(x), self._points)

    def among(self, columns: Array | slice) -> Callable[[Array | slice], Array]:
        """Return what gives the block between any of the points and these."""
        points = self._points[columns]
        return lambda rows: self._block(self._points[rows], points)

    def _extended(self, x: Array) -> Array:
        """Return rows (a, 1, -|a|^2 / 2)."""
        extended = np.ones((len(x), x.shape[1] + 2), np.result_type(x, self._center))
        centred = np.subtract(x, self._center, out=extended[:, :-2])
        # The square of an absurd value would overflow.
        largest = np.sqrt(np.finfo(extended.dtype).max / (4 * x.shape[1]))
        centred.clip(-largest, largest, out=centred)
        extended[:, -1] = np.einsum("ij,ij->i", centred, centred, dtype=float) / -2
        return extended

    def _block(self, rows: Array, points: Array) -> Array:
        halves = np.hstack([rows[:, :-2], rows[:, :-3:-1]]) @ points.T
        # Rounding can take a distance below zero, where a large gamma would give infinity.
        least = max(-_VANISHING / self._rate, float(np.finfo(halves.dtype).min))
        exponents = halves.clip(least, 0, out=halves).astype(float, copy=False)
        exponents *= self._rate
        return np.exp(exponents, out=exponents)
