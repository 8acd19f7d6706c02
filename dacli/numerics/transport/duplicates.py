"""Merge equal points, and order them by content.

The exact problem can have many optimal plans. This makes the one that is found depend on the
points alone, never on the order of the rows, and gives equal points equal treatment.
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.tiles import map_tiles


@dataclass(frozen=True)
class Groups:
    """The distinct points that have weight, in an order that looks random."""

    leaders: Array
    """One row of each group."""
    weights: Array
    membership: Array
    """Each row's group."""
    shares: Array
    """Each row's share of its group's weight; 0 for a row without weight."""

    def reordered(self, order: Array) -> "Groups":
        membership = order.argsort()[self.membership]
        return Groups(self.leaders[order], self.weights[order], membership, self.shares)


def group_equal_rows(points: Array, weights: Array) -> Groups:
    def digest(rows: slice) -> bytes:
        # Adding zero turns -0.0 into 0.0.
        tile = np.add(points[rows], 0, order="C")
        return b"".join([hashlib.sha256(row).digest() for row in tile])

    digests = np.frombuffer(b"".join(map_tiles(digest, (len(points), points.shape[1]))), "V32")
    kept = np.flatnonzero(weights)
    _, firsts, groups = np.unique(digests[kept], return_index=True, return_inverse=True)
    totals = np.bincount(groups, weights[kept])
    membership = np.zeros(len(points), np.intp)
    membership[kept] = groups
    return Groups(kept[firsts], totals, membership, weights / totals[membership])
