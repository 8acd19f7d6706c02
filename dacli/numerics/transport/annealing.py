"""Lower eps in stages, and scale the kernel to the marginals at each."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from dacli.core.arrays import Array
from dacli.core.progress import Advance
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.passes import coarse_rows, converge_in_passes
from dacli.numerics.transport.scaling import ROUNDING_LEVEL, Scaling
from dacli.numerics.transport.sinkhorn import sinkhorn_steps

_SHARPEST_START = 1000.0
"""The largest gain / eps that is solved without coming from a larger eps."""
_COARSE_GOAL = 0.003
_STAGE_RATIO = 4.0
_SINKHORN_STEPS = 100
_SINKHORN_STEPS_AFTER_NEWTON = 3
_LONGEST_NEWTON_STEP = 16.0
_MISSING_PER_ERROR = 1e5
"""The bound on the missing mass is loose, so a sparse kernel is useful well past it."""
_MOST_STEPS = 600
_MOST_STEPS_AT_ROUNDING_LEVEL = 30


def anneal(kernel: Kernel, eps: float, start: Array | None, advance: Advance) -> Scaling:
    """Leave the kernel at `eps`, and return a scaling whose error is at most the kernel's goal.

    Early stages meet the same goal, since mass that is misplaced there gets ever harder to move.
    The potentials of a nearby problem, `start`, take their place.
    """
    stages, potentials = (
        _first_potentials(kernel, eps, advance) if start is None else ([eps], start)
    )
    previous = None
    patience = _SINKHORN_STEPS
    if len(stages) > 1:
        kernel.expect_rebuilds()
    for stage in stages:
        scaling = kernel.build(stage, potentials)
        if kernel.gains.room:
            scaling, count = _converge(kernel, scaling, patience, advance)
            if count > patience:
                patience = _SINKHORN_STEPS_AFTER_NEWTON
            solved = kernel.potentials(scaling)
        else:
            steps, last = partial(_steps, patience=patience), stage == eps
            scaling, solved = converge_in_passes(kernel, scaling, steps, advance, checked=last)
        # While eps is small, the potentials are close to linear in it.
        potentials = solved if previous is None else solved + (solved - previous) / _STAGE_RATIO
        previous = solved
    return scaling


def _first_potentials(kernel: Kernel, eps: float, advance: Advance) -> tuple[list[float], Array]:
    """Return the values of eps to pass through, and potentials for the first."""
    gains, stages = kernel.gains, [eps]
    while gains.largest + np.ptp(gains.tolls) > _SHARPEST_START * stages[0]:
        stages.insert(0, _STAGE_RATIO * stages[0])
    if gains.room or gains.shape[0] == 1:
        return stages, _gaussian_potentials(gains, stages[0])
    # The sample of a kernel holds the right entries only if its potentials are roughly right.
    coarse = kernel.of_rows(coarse_rows(kernel), _COARSE_GOAL)
    return stages, coarse.potentials(anneal(coarse, stages[0], None, advance))


def _converge(
    kernel: Kernel, scaling: Scaling, patience: int, advance: Advance
) -> tuple[Scaling, int]:
    """Return the scaling that meets the goal, and the number of steps to it."""
    goal, steps = kernel.goal, _steps(kernel, scaling, patience)
    futile = 0
    for count in range(_MOST_STEPS):
        balanced = scaling.meets(goal)
        if balanced and scaling.missing <= goal:
            return scaling, count
        futile += scaling.error < ROUNDING_LEVEL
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
            steps = _steps(kernel, scaling, patience - count)
        else:
            scaling = next(steps)
        advance()
    raise scaling.stalled()


def _steps(kernel: Kernel, scaling: Scaling, patience: int) -> Iterator[Scaling]:
    """Yield the results of `patience` steps of Sinkhorn's, then of Newton's."""
    sinkhorn = sinkhorn_steps(kernel, scaling)
    for _ in range(patience):
        yield (scaling := next(sinkhorn))
    from dacli.numerics.transport.newton import newton_steps  # Loads SciPy; most solves need not.

    yield from newton_steps(kernel, scaling, _LONGEST_NEWTON_STEP)


def _gaussian_potentials(gains: Gains, eps: float) -> Array:
    """Return the target's potentials as they would be between two round Gaussian clouds."""
    source_variance, target_variance = gains.source_norms.mean(), gains.target_norms.mean()
    blur = eps * gains.width / 2
    root = math.hypot(2 * math.sqrt(source_variance * target_variance), blur)
    return -2 * source_variance / (root + blur) * gains.target_norms
