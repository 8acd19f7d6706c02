"""The entropic problem, reg > 0."""

import math
from contextlib import suppress
from functools import cache, cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, SolverError
from dacli.core.progress import progress
from dacli.numerics.transport.annealing import anneal
from dacli.numerics.transport.blur import automatic_reg, cost_scale
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.plans import ScaledKernel, marginal_error
from dacli.numerics.transport.terms import Relaxation, Tolls

_SHARPEST = 1e15
"""Beyond this gain / eps, float64 does not know the kernel's entries."""
_LOOSEST_GOAL = 0.01
_LEAST_FLOAT32_TOL = 2e-5
_LEAST_FLOAT32_EPS = 1e-3
"""As a share of the spread and the tolls."""
_LEAST_FLOAT32_COST = 1e-3
"""As a share of the spread. A smaller cost is the difference of nearly equal sums."""
_LONGEST_WARM_START = 100.0
"""The largest change of the tolls, over eps, after which the last potentials are still of use."""


class EntropicSolver:
    """Solves for two clouds again and again, each time from the last potentials."""

    def __init__(
        self,
        source: Cloud,
        target: Cloud,
        supply: Array,
        reg: float | None,
        tol: float,
        like: "EntropicSolver | None" = None,
    ) -> None:
        self._clouds, self._supply, self._tol = (source, target), supply, tol
        self._gains = gains = Gains(source, target, np.float32)
        if like and like._gains.largest and gains.largest:  # Equal points have no scale.
            conversion = (like._gains.unit / gains.unit) ** 2
            self.reg: float = like.reg
            self._lent_eps: float | None = like._eps * conversion
            self._scale = like._scale * conversion
        else:
            self.reg = reg or automatic_reg(gains, self._scale)
            self._lent_eps = None
        self._potentials: Array | None = None

    @property
    def length(self) -> float:
        """The root of the cost's scale, in feature units."""
        return self._gains.unit * math.sqrt(self._scale)

    @property
    def _eps(self) -> float:
        return self._lent_eps or _entropic_weight(self._gains, self.reg)

    @cached_property
    def _scale(self) -> float:
        return cost_scale(self._gains)

    def solve(self, tolls: Tolls | None = None, relaxation: Relaxation | None = None) -> Coupling:
        if self._gains.dtype == np.float32:
            largest_toll = self._scale * np.abs(tolls.amounts).max() if tolls else 0
            smooth = self._eps >= _LEAST_FLOAT32_EPS * (self._gains.spread + largest_toll)
            if smooth and self._tol >= _LEAST_FLOAT32_TOL:
                with suppress(SolverError):  # What float32 cannot do, float64 may.
                    return self._solve(tolls, relaxation)
            del self._gains
            self._gains = Gains(*self._clouds, np.float64)
        return self._solve(tolls, relaxation)

    def release(self, coupling: Coupling) -> None:
        """Free the matrices of a solve; its coupling computes them again when it is used."""
        assert isinstance(coupling._plan, ScaledKernel)
        self._gains.release()
        coupling._plan.kernel.release()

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
        with progress("optimal transport") as advance:
            scaling = anneal(kernel, self._eps, self._potentials, advance)
        plan = ScaledKernel(scaling.rows, kernel.entries, scaling.columns)
        sent, received = scaling.masses, scaling.arrivals
        if scaling.columns.dtype != np.float64:
            sent, received = plan.marginals()
        error = marginal_error(sent, received, scaling.masses, self._tol)
        own_cost = _own_costs(gains, sent, received)
        # It takes a pass over the kernel, which only a caller who asks for the distance needs.
        cost = cache(lambda: own_cost - kernel.gained(scaling, sent, received))
        if gains.dtype == np.float32:
            least = _LEAST_FLOAT32_COST * gains.spread
            if own_cost - kernel.most_gained(sent, received) < least and cost() < least:
                raise SolverError("the cost is lost in rounding")
        self._potentials = kernel.potentials(scaling)
        if not gains.room:
            kernel.entries.release()  # The last pass drew a sample too.
        return Coupling(
            lambda: gains.unit * math.sqrt(max(cost(), 0)), error, self.reg, scaling.masses, plan
        )


def _entropic_weight(gains: Gains, reg: float) -> float:
    if gains.largest == 0:
        return 1.0
    mean_cost = gains.spread + gains.gap
    least = gains.largest / _SHARPEST / mean_cost
    if reg < least:
        raise InputError(
            f"reg={reg:g} is lost in rounding on these data; use reg=0 for the exact problem, or "
            f"at least 1e{math.ceil(math.log10(least))}"
        )
    # At the upper limit the kernel is constant to the last bit.
    return min(reg * mean_cost, 1e20 * gains.largest)


def _own_costs(gains: Gains, sent: Array, received: Array) -> float:
    """Return the part of the cost, in squared units, that the marginals alone decide."""
    return float(
        gains.gap
        + sent @ (gains.source_norms + gains.source_offsets)
        + received @ (gains.target_norms + gains.target_offsets)
    )
