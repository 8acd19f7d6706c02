"""The result of a solve."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.core.parallel import serial_blas, spans
from dacli.numerics.transport.inputs import real_array
from dacli.numerics.transport.plans import Plan

_BLOCK_VALUES = 1 << 22


@dataclass(frozen=True, eq=False)
class Coupling:
    """A transport plan from the source's rows to the target's."""

    _distance: Callable[[], float] = field(repr=False)
    marginal_error: float
    """The L1 error of both marginals together."""
    reg: float
    """As it was given, or as it was set from the data."""
    source_masses: Array = field(repr=False)
    """What each source row sends; they sum to one."""
    _plan: Plan = field(repr=False)

    @cached_property
    def distance(self) -> float:
        """The square root of the plan's transport cost, in feature units, without entropy."""
        with serial_blas():
            distance = self._distance()
        object.__setattr__(self, "_distance", lambda: distance)  # Frees what it was measured on.
        return distance

    def carry(self, values: ArrayLike) -> Array:
        """Return each target row's weighted mean of the source rows' `values`.

        Shapes: (n_source, K) to (n_target, K), or (n_source,) to (n_target,).
        """
        return _weighted_means(self._plan.send, *self._plan.shape, values)

    def carry_back(self, values: ArrayLike) -> Array:
        """Return each source row's weighted mean of the target rows' `values`.

        It has the precision of the kernel, which may be float32. A row that sends nothing gets NaN.
        """
        return _weighted_means(self._plan.fetch, *self._plan.shape[::-1], values)

    def plan(self) -> Array:
        """Return the dense (n_source, n_target) plan, whose entries sum to one."""
        require_memory(16 * math.prod(self._plan.shape), "the dense plan", "use carry instead")
        with serial_blas():
            return self._plan.dense()


def _weighted_means(
    add_up: Callable[[Array], Array], givers: int, takers: int, values: ArrayLike
) -> Array:
    array = real_array(values, "values")
    if array.ndim not in (1, 2) or len(array) != givers:
        raise InputError(
            f"values must have the shape ({givers},) or ({givers}, K), got {array.shape}"
        )
    matrix = array[:, None] if array.ndim == 1 else array
    means = np.empty((takers, matrix.shape[1]))
    for block in spans(matrix.shape[1], max(_BLOCK_VALUES // max(givers, takers), 64)):
        table = np.column_stack([matrix[:, block], np.ones(givers)])
        # The plan's factors are large and small enough to take extreme values out of range.
        sizes = np.abs(table).max(axis=0).clip(min=np.finfo(np.float64).tiny)
        if not np.isfinite(sizes).all():
            raise InputError("values has a NaN or an infinity; remove or replace it")
        table /= sizes
        with serial_blas():
            sums = add_up(table)
        with np.errstate(invalid="ignore"):
            means[:, block] = (sums[:, :-1] / sums[:, -1:]).clip(-1, 1) * sizes[:-1]
    return means[:, 0] if array.ndim == 1 else means
