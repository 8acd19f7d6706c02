"""Lower eps in stages, and scale the kernel to the marginals at each."""

import math
from collections.abc import Iterator

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.core.progress import Advance, progress
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.kernel import Kernel, Scaling
from dacli.numerics.transport.sinkhorn import sinkhorn_steps

_SHARPEST_START = 1000.0
"""The largest gain / eps that is solved without coming from a larger eps."""
_SHARPEST = 1e15
"""Beyond this gain / eps, float64 does not know the kernel's entries."""
_STAGE_RATIO = 4.0
_SINKHORN_STEPS = 100
_SINKHORN_STEPS_AFTER_NEWTON = 3
_LONGEST_NEWTON_STEP = 16.0
_MISSING_PER_ERROR = 2e3
"""The bound on the missing mass is loose, so a sparse kernel is useful well past it."""
_MOST_STEPS = 600
_ROUNDING_LEVEL = 1e-13
_MOST_STEPS_AT_ROUNDING_LEVEL = 30


def anneal(kernel: Kernel, gains: Gains, reg: float, goal: float, start: Array | None) -> Scaling:
    """Leave the kernel at `reg`, and return a scaling whose error is at most `goal`.

    Early stages meet the same goal, since mass that is misplaced there gets ever harder to move.
    The potentials of a nearby problem, `start`, take their place.
    """
    stages = _stages(gains, reg)
    if start is None:
        potentials = _gaussian_potentials(gains, stages[0])
    else:
        potentials, stages = start, stages[-1:]
    previous = None
    patience = _SINKHORN_STEPS
    with progress("optimal transport") as advance:
        for eps in stages:
            scaling, count = _converge(
                kernel, kernel.build(eps, potentials), goal, patience, advance
            )
            if count > patience:
                patience = _SINKHORN_STEPS_AFTER_NEWTON
            solved = kernel.potentials(scaling)
            # While eps is small, the potentials are close to linear in it.
            potentials = solved if previous is None else solved + (solved - previous) / _STAGE_RATIO
            previous = solved
    return scaling


def _converge(
    kernel: Kernel, scaling: Scaling, goal: float, patience: int, advance: Advance
) -> tuple[Scaling, int]:
    """Take `patience` steps of Sinkhorn's, then Newton's; return the result and their number."""
    steps = sinkhorn_steps(kernel, scaling)
    futile = 0
    for count in range(_MOST_STEPS):
        # One starved column can hide in the L1 error, and what is carried to it would be wrong.
        balanced = scaling.error <= goal and scaling.arrivals.min() >= kernel.demand / 2
        if balanced and scaling.missing <= goal:
            return scaling, count
        futile += scaling.error < _ROUNDING_LEVEL
        if futile > _MOST_STEPS_AT_ROUNDING_LEVEL:
            break
        # Sinkhorn's steps may be cut off at the kernel's reach; Newton's only work whole.
        headroom = 0 if count < patience else _LONGEST_NEWTON_STEP
        outdated = (
            balanced
            or scaling.headroom <= headroom
            or scaling.missing > max(_MISSING_PER_ERROR * scaling.error, goal)
        )
        if outdated:
            scaling = kernel.build(kernel.eps, kernel.potentials(scaling))
        if outdated or count == patience:
            steps = (sinkhorn_steps if count < patience else _newton_steps)(kernel, scaling)
        scaling = next(steps)
        advance()
    raise SolverError(
        f"transport stalled at a marginal error of {scaling.error:.1e}; "
        "raise tol or reg, or use reg=0 for the exact problem"
    )


def _newton_steps(kernel: Kernel, scaling: Scaling) -> Iterator[Scaling]:
    from dacli.numerics.transport.newton import newton_steps  # Loads SciPy; most solves need not.

    return newton_steps(kernel, scaling, _LONGEST_NEWTON_STEP)


def _stages(gains: Gains, reg: float) -> list[float]:
    """Return the values of eps, falling to the one that `reg` asks for."""
    if gains.largest == 0:
        return [1.0]
    # At the upper limit the kernel is constant to the last bit.
    eps = min(reg * (gains.spread + gains.gap), 1e20 * gains.largest)
    if gains.largest > _SHARPEST * eps:
        raise SolverError(f"reg={reg:g} is too small for float64; use reg=0, the exact problem")
    stages = [eps]
    while gains.largest + np.ptp(gains.tolls) > _SHARPEST_START * stages[0]:
        stages.insert(0, _STAGE_RATIO * stages[0])
    return stages


def _gaussian_potentials(gains: Gains, eps: float) -> Array:
    """Return the target's potentials as they would be between two round Gaussian clouds."""
    source_variance, target_variance = gains.source_norms.mean(), gains.target_norms.mean()
    blur = eps * gains.width / 2
    root = math.hypot(2 * math.sqrt(source_variance * target_variance), blur)
    return -2 * source_variance / (root + blur) * gains.target_norms
