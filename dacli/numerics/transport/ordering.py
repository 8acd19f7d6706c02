"""Order a cloud so that its first half, quarter and so on each cover it evenly.

A random half would be too dense here and too thin there. In few dimensions the potentials that
make up for that are far from those of the whole cloud, and a poor start.
"""

from dataclasses import replace

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.gains import Gains

_DIRECTIONS = 12


def even_order(cloud: Cloud, other: Cloud) -> Array:
    """Return a permutation of `cloud`; `other`, in random order, lends it directions."""
    lenders = replace(other, rows=other.rows[:_DIRECTIONS])
    projections = Gains(cloud, lenders, np.float32).block(slice(None))
    levels = (len(cloud) - 1).bit_length()
    order = places = np.arange(len(cloud))
    keys = np.full(1 << levels, np.inf, np.float32)
    rng = np.random.default_rng(0)
    reversed_places = np.zeros_like(places)
    for level in range(levels):
        # Halve every cell of a k-d tree. Which half comes first is left to chance.
        cells = places >> (levels - level)
        signs = rng.choice([-1, 1], cells[-1] + 1)[cells]
        keys[: len(cloud)] = signs * projections[order, level % len(lenders)]
        within = keys.reshape(1 << level, -1).argsort(axis=1).ravel()[: len(cloud)]
        order = order[(cells << (levels - level)) + within]
        reversed_places = 2 * reversed_places + (places >> level) % 2
    return order[reversed_places.argsort()]
