"""The result of a solve."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from dacli.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Coupling:
    """A transport plan from source rows to target rows."""

    distance: float
    marginal_error: float
    _plan: Array = field(repr=False)

    def carry(self, values: ArrayLike) -> Array:
        """Return each target row's weighted mean of the source rows' `values`."""
        return (self._plan / self._plan.sum(axis=0)).T @ np.asarray(values, dtype=np.float64)

    def plan(self) -> Array:
        """Return the dense (n_source, n_target) plan."""
        return self._plan.copy()
