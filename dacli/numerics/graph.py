"""Nearest-neighbour graphs."""

from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.numerics.neighbours import nearest

_PROPAGATION_TOL = 1e-4


def other_neighbours(points: Array, count: int) -> Array:
    """Return (n, min(count, n - 1)): each point's nearest other points, the nearest first."""
    count = min(count, len(points) - 1)
    found = nearest(points, Rows.of(points), count + 1)
    # Among copies a point need not be its own first neighbour, nor on its list at all.
    own_last = np.argsort(found == np.arange(len(points))[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, own_last[:, :count], axis=1)


def normalised_adjacency(neighbours: Array, weights: Array) -> Any:
    """Return the sparse D^-1/2 W D^-1/2, where W links points if either lists the other.

    The weights, one per listed neighbour, are symmetric and not negative.
    """
    from scipy.sparse import csr_array, diags_array

    count, degree = neighbours.shape
    starts = np.arange(count + 1) * degree
    listed = csr_array((weights.ravel(), neighbours.ravel(), starts), (count, count))
    links = listed.maximum(listed.T)
    totals = links.sum(axis=1)
    scale = diags_array(np.divide(1, np.sqrt(totals), out=np.zeros(count), where=totals > 0))
    return (scale @ links @ scale).tocsr()


def propagated(adjacency: Any, values: Array, share: float) -> Array:
    """Return F = share adjacency F + (1 - share) values (Zhou et al. 2004)."""
    smooth = values
    # Each step shrinks the error by `share`.
    for _ in range(int(np.log(_PROPAGATION_TOL) / np.log(share)) + 1 if share else 0):
        smooth = share * (adjacency @ smooth) + (1 - share) * values
    return smooth
