"""The Gaussian kernel, through landmarks."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.numerics.neighbours import Points

_LEAST_EXPONENT = -30.0
_LEAST_EIGENVALUE = 1e-5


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

    def distances(self, x: Array) -> Array:
        """Return the squared distances to the landmarks in `unit`, as float32."""
        return Rows.of(x).apply(
            lambda chunk: (self._points.squared_distances(chunk) / self.unit).astype(np.float32),
            size=512,
        )

    def features(self, x: Array, width: float) -> Array:
        """Return rows whose inner products approximate the kernel (Williams and Seeger 2001)."""
        values, vectors = np.linalg.eigh(gaussian(self._between / self.unit, width))
        kept = values > _LEAST_EIGENVALUE * values[-1]
        basis = (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
        return Rows.of(x).apply(lambda chunk: gaussian(self.distances(chunk), width) @ basis)


def gaussian(distances: Array, width: float) -> Array:
    """Return exp(-distances / (2 width^2)) for squared distances."""
    return np.exp((distances / (-2 * width**2)).clip(_LEAST_EXPONENT, 0))
