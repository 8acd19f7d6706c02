"""The Gaussian kernel, through landmarks."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.numerics.neighbours import Points

_LEAST_EXPONENT = -30.0
_LEAST_EIGENVALUE = 1e-5
_CACHED_VALUES = 1 << 17


def evenly_spaced(points: Array, count: int) -> Array:
    """Return at most `count` of the points, which are in no meaningful order."""
    return points[np.linspace(0, len(points) - 1, min(count, len(points))).round().astype(int)]


class Landmarks:
    """Points against which kernels are taken, so that cost grows linearly with the samples."""

    def __init__(self, points: Array) -> None:
        self._points = Points(points)
        self._between = self._points.squared_distances(points)
        apart = self._between[self._between > 1e-5 * self._between.mean()]
        self.unit = float(np.median(apart)) if len(apart) else 1.0
        """The median squared distance between them."""
        self.chunk_size = max(_CACHED_VALUES // max(points.shape), 256)
        """How many rows to pass at once."""

    def distances(self, x: Array) -> Array:
        """Return the squared distances to the landmarks in `unit`, as float32."""
        distances = self._points.squared_distances(x, x.dtype)
        distances /= self.unit
        return distances.astype(np.float32, copy=False)

    def features(self, x: Array, width: float) -> Array:
        """Return rows whose inner products approximate the kernel (Williams and Seeger 2001)."""
        values, vectors = np.linalg.eigh(gaussian(self._between / self.unit, width))
        kept = values > _LEAST_EIGENVALUE * values[-1]
        basis = (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
        return Rows.of(x).apply(
            lambda chunk: self.bumps(chunk, width) @ basis, size=self.chunk_size
        )

    def bumps(self, x: Array, width: float) -> Array:
        """Return the kernel between the rows and the landmarks, as float32."""
        return gaussian(self.distances(x), width)


def gaussian(distances: Array, width: float) -> Array:
    """Return exp(-distances / (2 width^2)) for squared distances."""
    exponents = distances / (-2 * width**2)
    return np.exp(exponents.clip(_LEAST_EXPONENT, 0, out=exponents), out=exponents)
