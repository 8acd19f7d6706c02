"""The result of a solve."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.core.parallel import serial_blas
from dacli.numerics.transport.inputs import real_array
from dacli.numerics.transport.plans import GroupedFlows, ScaledKernel


@dataclass(frozen=True, eq=False)
class Coupling:
    """A transport plan from the source's rows to the target's."""

    distance: float
    """The square root of the plan's transport cost, in feature units, without entropy."""
    marginal_error: float
    """The L1 error of both marginals together."""
    reg: float
    """As it was given, or as it was set from the data."""
    _plan: ScaledKernel | GroupedFlows = field(repr=False)

    def carry(self, values: ArrayLike) -> Array:
        """Return each target row's weighted mean of the source rows' `values`.

        Shapes: (n_source, K) to (n_target, K), or (n_source,) to (n_target,).
        """
        height = self._plan.shape[0]
        array = real_array(values, "values")
        if array.ndim not in (1, 2) or len(array) != height:
            raise InputError(
                f"values must have the shape ({height},) or ({height}, K), got {array.shape}"
            )
        table = np.column_stack([array, np.ones(height)])
        if not np.isfinite(table).all():
            raise InputError("values has a NaN or an infinity; remove or replace it")
        # The plan's factors are large and small enough to take extreme values out of range.
        sizes = np.abs(table).max(axis=0).clip(min=np.finfo(np.float64).tiny)
        table /= sizes
        with serial_blas():
            sent = self._plan.send(table)
        means = (sent[:, :-1] / sent[:, -1:]).clip(-1, 1) * sizes[:-1]
        return means[:, 0] if array.ndim == 1 else np.ascontiguousarray(means)

    def plan(self) -> Array:
        """Return the dense (n_source, n_target) plan, whose entries sum to one."""
        require_memory(16 * math.prod(self._plan.shape), "the dense plan", "use carry instead")
        return self._plan.dense()
