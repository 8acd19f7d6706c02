"""The lines by which a drawing shows a scene. Each follows the angles `around`, (1, points)."""

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import profile_at
from dacli.samples.donuts.scene import Icing
from dacli.samples.donuts.torus import Curves, Torus


def silhouette(torus: Torus, around: Array) -> Curves:
    """Return the outlines of the donut and of its hole."""
    grazing = torus.outline(around)
    return torus.on_surface(np.vstack([around] * 2), np.vstack([grazing, grazing + np.pi]))


def icing_edges(torus: Torus, icing: Icing, around: Array) -> Curves:
    edges = [profile_at(edge, around) for edge in (icing.outer, icing.inner)]
    return torus.on_surface(np.vstack([around] * 2), np.vstack(edges))


def hole_rim(torus: Torus, around: Array) -> Curves:
    """Seen from low down, the far side of the hole has no outline; people draw one anyway."""
    return torus.on_surface(around, np.full_like(around, 2.5))


def plate_rims(torus: Torus, radius: float, around: Array) -> Curves:
    rims = radius * np.array([[1.0], [0.9]])
    return torus.on_table(rims * np.cos(around), rims * np.sin(around))
