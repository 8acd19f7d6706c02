"""Euclidean distances and nearest neighbours."""

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.parallel import job_count
from dacli.core.rows import Rows

# Below this many pairs a search of them all is over before SciPy has loaded.
_TREE_PAIRS = 10**8
_TREE_WIDTH = 12


class Points:
    """Fixed points, prepared for distances from many others."""

    def __init__(self, points: Array) -> None:
        # Far from the origin, |a|^2 - 2ab + |b|^2 would lose the distances to rounding.
        self._center = points.mean(axis=0, dtype=float).astype(points.dtype)
        centred = points - self._center
        self._squares = np.einsum("ij,ij->i", centred, centred, dtype=float)
        self._doubled = -2 * centred.T
        self.chunk_size = int(np.clip((1 << 21) // len(points), 32, 256))
        """How many rows to pass at once."""

    def squared_distances(self, x: Array, precision: DTypeLike = float) -> Array:
        """Return (len(x), len(points))."""
        x = x - self._center
        distances = (x @ self._doubled).astype(precision, copy=False)
        distances += self._squares.astype(precision)
        distances += np.einsum("ij,ij->i", x, x, dtype=distances.dtype)[:, None]
        return distances


def nearest(points: Array, queries: Rows, count: int) -> Array:
    """Return the row numbers of the `count` points nearest to each query, the nearest first."""
    if points.shape[1] <= _TREE_WIDTH and len(points) * len(queries) > _TREE_PAIRS:
        from scipy.spatial import KDTree

        _, found = KDTree(points).query(queries.dense(), count, workers=job_count())
        return found.reshape(len(queries), count)

    prepared = Points(points)

    def search(chunk: Array) -> Array:
        distances = prepared.squared_distances(chunk)
        if count == 1:
            return distances.argmin(axis=1)[:, None]
        found = np.argpartition(distances, count - 1, axis=1)[:, :count]
        return np.take_along_axis(found, np.take_along_axis(distances, found, 1).argsort(), 1)

    return queries.apply(search, "Neighbours", prepared.chunk_size)


def summed(values: Array, found: Array) -> Array:
    """Add up the rows of `values` that each row of `found` lists, in the memory of one result."""
    total = values[found[:, 0]]
    for column in found.T[1:]:
        total += values[column]
    return total
