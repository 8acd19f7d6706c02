"""The entropic problem, reg > 0."""

import math
from contextlib import suppress
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.numerics.transport.annealing import anneal
from dacli.numerics.transport.blur import automatic_reg, cost_scale
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.plans import ScaledKernel, marginal_error
from dacli.numerics.transport.terms import Relaxation, Tolls

_LOOSEST_GOAL = 0.01
_LEAST_FLOAT32_TOL = 2e-5
_LEAST_FLOAT32_EPS = 1e-3
"""As a share of the spread."""
_LEAST_FLOAT32_COST = 1e-3
"""As a share of the spread. A smaller cost is the difference of nearly equal sums."""
_LONGEST_WARM_START = 100.0
"""The largest change of the tolls, over eps, after which the last potentials are still of use."""


class EntropicSolver:
    """Solves for two clouds again and again, each time from the last potentials."""

    def __init__(
        self, source: Cloud, target: Cloud, supply: Array, reg: float | None, tol: float
    ) -> None:
        self._clouds, self._supply, self._tol = (source, target), supply, tol
        self._gains = gains = Gains(source, target, np.float32)
        self.reg = reg or automatic_reg(gains, self._scale)
        self._eps = self.reg * (gains.spread + gains.gap)
        self._potentials: Array | None = None

    @property
    def length(self) -> float:
        """The root of the cost's scale, in feature units."""
        return self._gains.unit * math.sqrt(self._scale)

    @cached_property
    def _scale(self) -> float:
        return cost_scale(self._gains)

    def solve(self, tolls: Tolls | None = None, relaxation: Relaxation | None = None) -> Coupling:
        if self._gains.dtype == np.float32:
            smooth = self._eps >= _LEAST_FLOAT32_EPS * self._gains.spread
            if smooth and self._tol >= _LEAST_FLOAT32_TOL:
                with suppress(SolverError):  # What float32 cannot do, float64 may.
                    return self._solve(tolls, relaxation)
            del self._gains
            self._gains = Gains(*self._clouds, np.float64)
        return self._solve(tolls, relaxation)

    def _solve(self, tolls: Tolls | None, relaxation: Relaxation | None) -> Coupling:
        gains = self._gains
        if tolls:
            amounts = self._scale * tolls.amounts
            if np.ptp(amounts - gains.tolls) > _LONGEST_WARM_START * self._eps:
                self._potentials = None
            gains.classes, gains.tolls = tolls.classes, amounts
        if relaxation:
            own_costs = gains.source_norms + gains.source_offsets
            relaxation = Relaxation(
                self._scale * relaxation.weight, own_costs + self._scale * relaxation.row_costs
            )
        # The margin covers the rounding of the sums that measure the error.
        goal = min(0.9 * self._tol, _LOOSEST_GOAL)
        kernel = Kernel(gains, self._supply, goal, relaxation)
        scaling = anneal(kernel, gains, self.reg, goal, self._potentials)
        plan = ScaledKernel(scaling.rows, kernel.entries, scaling.columns)
        sent, received = plan.marginals()
        error = marginal_error(sent, received, scaling.masses, self._tol)
        cost = _transport_cost(gains, plan, sent, received)
        if gains.dtype == np.float32 and cost < _LEAST_FLOAT32_COST * gains.spread:
            raise SolverError("the cost is lost in rounding")
        self._potentials = kernel.potentials(scaling)
        return Coupling(gains.unit * math.sqrt(max(cost, 0)), error, self.reg, scaling.masses, plan)


def _transport_cost(gains: Gains, plan: ScaledKernel, sent: Array, received: Array) -> float:
    """Return the cost, in squared units, of a plan with these marginals."""
    return float(
        gains.gap
        + sent @ (gains.source_norms + gains.source_offsets)
        + received @ (gains.target_norms + gains.target_offsets)
        - plan.rows @ plan.kernel.gained(gains, plan.columns)
    )
