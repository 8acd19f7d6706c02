"""CIP's constraint: given the label, the prediction has the same mean in every source."""

from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.scm.least_squares import Undefined
from dacli.scm.moments import Moments, centred


def class_invariance_rows(sources: Sequence[Moments], shares: Array) -> Array:
    """Return U for classes. A source counts in each class by its share of the pooled samples."""
    means = np.stack([each.mean_x + each.class_offsets.T for each in sources], axis=1)
    return _rows(means, np.column_stack([each.class_shares for each in sources]) * shares)


def linear_invariance_rows(sources: Sequence[Moments], pooled: Moments, shares: Array) -> Array:
    """Return U for one continuous label, taking E[X | Y] to be linear in it."""
    for source in sources:
        if source.var_y[0] == 0:
            raise Undefined(f"the label is constant in {source.name}")
    # The square of a line has the same mean on these two values as on the pooled labels.
    values = pooled.mean_y + np.sqrt(pooled.var_y) * [-1, 1]
    means = [
        [each.mean_x + each.cov_xy @ ((value - each.mean_y) / each.var_y) for each in sources]
        for value in values
    ]
    return _rows(np.array(means), np.outer([0.5, 0.5], shares))


def _rows(means: Array, masses: Array) -> Array:
    """Return U from E[X | Y = y], (values y, sources, d), and the weight of each (y, source).

    |U beta|^2 is the weighted variance across sources of E[beta'X | Y = y], summed over y.
    """
    by_value = zip(means, masses, strict=True)
    return np.concatenate([centred(mean[mass > 0], mass[mass > 0])[1] for mean, mass in by_value])
