"""The entropic problem, reg > 0."""

import math
from contextlib import suppress

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.numerics.transport.annealing import anneal
from dacli.numerics.transport.blur import automatic_reg
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.plans import ScaledKernel, marginal_error

MOST_RECOMPUTED_FEATURES = 128
"""Up to this width a dense kernel repeats the product, which halves the memory."""

_LOOSEST_GOAL = 0.01
_LEAST_FLOAT32_TOL = 2e-5
_LEAST_FLOAT32_EPS = 1e-3
"""As a share of the spread."""
_LEAST_FLOAT32_COST = 1e-3
"""As a share of the spread. A smaller cost is the difference of nearly equal sums."""


def solve_entropic(
    source: Cloud, target: Cloud, supply: Array, reg: float | None, tol: float
) -> Coupling:
    stored = len(source.centre) > MOST_RECOMPUTED_FEATURES
    gains = Gains(source, target, np.float32, stored=stored)
    reg = reg or automatic_reg(gains)
    smooth = reg * (gains.spread + gains.gap) >= _LEAST_FLOAT32_EPS * gains.spread
    if smooth and tol >= _LEAST_FLOAT32_TOL:
        with suppress(SolverError):  # What float32 cannot do, float64 may.
            return _solve(gains, supply, reg, tol)
    del gains
    return _solve(Gains(source, target, np.float64, stored=stored), supply, reg, tol)


def _solve(gains: Gains, supply: Array, reg: float, tol: float) -> Coupling:
    # The margin covers the rounding of the sums that measure the error.
    goal = min(0.9 * tol, _LOOSEST_GOAL)
    kernel = Kernel(gains, supply, goal)
    scaling = anneal(kernel, gains, reg, goal)
    plan = ScaledKernel(scaling.rows, kernel.entries, scaling.columns)
    sent, received = plan.marginals()
    error = marginal_error(sent, received, supply, tol)
    cost = _transport_cost(gains, plan, sent, received)
    if gains.dtype == np.float32 and cost < _LEAST_FLOAT32_COST * gains.spread:
        raise SolverError("the cost is lost in rounding")
    return Coupling(gains.unit * math.sqrt(max(cost, 0)), error, reg, plan)


def _transport_cost(gains: Gains, plan: ScaledKernel, sent: Array, received: Array) -> float:
    """Return the cost, in squared units, of a plan with these marginals."""
    return float(
        gains.gap
        + sent @ (gains.source_norms + gains.source_offsets)
        + received @ (gains.target_norms + gains.target_offsets)
        - plan.rows @ plan.kernel.gained(gains, plan.columns)
    )
