"""Turn lines into anti-aliased marks, by stamping a round tip at each of their points."""

import math

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import ramp
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Curves


def dabs(curves: Curves, radius: Array | float) -> tuple[Array, Array, Array]:
    """Return pixel, coverage and point for each touch of the tip; pixels repeat.

    Pixels and points are positions in the flattened picture and the flattened curves.
    """
    points = np.flatnonzero(curves.visible)
    radii = np.broadcast_to(radius, curves.visible.shape).take(points).astype(np.float32)
    column, row = curves.column.take(points), curves.row.take(points)
    reach = math.ceil(radii.max(initial=0) + 0.5)
    steps = np.arange(1 - reach, reach + 1, dtype=np.float32)[:, None]
    columns, rows = np.floor(column) + steps, (np.floor(row) + steps)[:, None]
    coverage = radii + 0.5 - np.sqrt((columns - column) ** 2 + (rows - row) ** 2)
    inside = (columns >= 0) & (columns < WIDTH) & ((rows >= 0) & (rows < HEIGHT))
    touches = np.flatnonzero(inside & (coverage > 0))
    pixels = (rows * WIDTH + columns).take(touches).astype(np.intp)
    return pixels, ramp(coverage.take(touches)), points.take(touches % points.size)


def trace(curves: Curves, radius: float) -> tuple[Array, Array]:
    """Return, for every pixel, how far the lines cover it and which of them lies on top."""
    pixels, coverage, points = dabs(curves, radius)
    opacity = np.zeros(HEIGHT * WIDTH, dtype=np.float32)
    np.maximum.at(opacity, pixels, coverage)
    line = np.zeros(HEIGHT * WIDTH, dtype=np.intp)
    np.maximum.at(line, pixels, points // curves.visible.shape[1])
    return opacity, line
