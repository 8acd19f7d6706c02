"""Two interleaved half circles, turned about their centre in the target."""

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.tables.dataset import Role, table_set

_CENTRE = np.array([0.5, 0.25])
_NOISE = 0.1
_DEGREES = {"source": 0, "target": 30}


def _draw(rng: np.random.Generator, role: Role, size: int) -> tuple[Array, Array]:
    upper = np.arange(size) % 2 == 0
    along = rng.uniform(0, np.pi, size)
    arc = np.column_stack([np.cos(along), np.sin(along)]) - _CENTRE
    # The lower moon is the upper one mirrored in the centre.
    offsets = rng.normal(np.where(upper[:, None], arc, -arc), _NOISE)
    angle = np.radians(_DEGREES[role])
    anticlockwise = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return _CENTRE + offsets @ anticlockwise, np.where(upper, "upper", "lower")


MOONS = table_set(_draw, default_size=1000, revision=1)
