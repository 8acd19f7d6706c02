"""One noisy parabola divides the labels everywhere; the target sees only its right arm."""

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.tables.dataset import Role, table_set

_MEANS = {"source": (0.0, 0.0), "target": (1.0, 0.0)}
# A target narrower than the source keeps the true importance weights bounded.
_DEVIATIONS = {"source": (1.0, 1.0), "target": (0.5, 1.0)}
_NOISE = 0.25


def _draw(rng: np.random.Generator, role: Role, size: int) -> tuple[Array, Array]:
    points = rng.normal(_MEANS[role], _DEVIATIONS[role], (size, 2))
    x1, x2 = points.T
    return points, np.where(x2 > x1**2 - 1 + rng.logistic(0, _NOISE, size), "above", "below")


COVARIATE_SHIFT = table_set(_draw, default_size=3000, revision=1)
