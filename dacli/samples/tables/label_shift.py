"""Three overlapping Gaussian classes whose shares change, and nothing else."""

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.tables.dataset import Role, table_set

_LABELS = np.array(["apple", "pear", "plum"])
# Two deviations apart: where classes do not overlap, their shares decide nothing.
_MEANS = np.array([[-1.0, 0.0], [0.0, np.sqrt(3)], [1.0, 0.0]])
_SHARES = {"source": (0.6, 0.3, 0.1), "target": (0.1, 0.2, 0.7)}


def _draw(rng: np.random.Generator, role: Role, size: int) -> tuple[Array, Array]:
    # Counted out, not drawn, so that an estimate of the shares has an exact answer to meet.
    classes = np.searchsorted(np.cumsum(_SHARES[role]), (np.arange(size) + 0.5) / size)
    return rng.normal(_MEANS[classes]), _LABELS[classes]


LABEL_SHIFT = table_set(_draw, default_size=3000, revision=1)
