"""The shortest path from one subspace to another."""

import numpy as np

from dacli.core.arrays import Array

_LEAST_ANGLE = 1e-6


def flow_axes(start: Array, end: Array) -> Array:
    """Return A (d, at most 2k), with A A' the mean projector on the path between bases (d, k).

    Each pair of principal vectors turns in a plane of its own. There the mean projector has the
    pair's sum and difference as eigenvectors, with the eigenvalues (1 +- sin(angle) / angle) / 2.
    """
    left, cosines, right = np.linalg.svd(start.T @ end)
    start, end = start @ left, end @ right.T
    angles = np.arccos(cosines.clip(max=1))
    sinc, turning = np.sinc(angles / np.pi), angles > _LEAST_ANGLE
    axes = np.hstack([start + end, (start - end)[:, turning]])
    return axes * (
        np.sqrt(np.append(1 + sinc, 1 - sinc[turning]) / 2) / np.linalg.norm(axes, axis=0)
    )
