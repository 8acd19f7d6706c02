"""Steps on a kernel that is too large to keep: solve its sample, then check with one pass."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from dacli.core.arrays import Array
from dacli.core.progress import Advance
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.scaling import ROUNDING_LEVEL, Scaling

Steps = Callable[[Kernel, Scaling], Iterator[Scaling]]

_COARSE_BYTES = 250_000_000
_MOST_COARSE_SHARE = 1 / 16
_REGIONS = 128
_MOST_PASSES = 100
_MOST_STEPS = 130
_TRUSTED_CUT = 300
"""A sample seldom cuts the true error by more than this."""
_SHORTENINGS = (1, 1 / 4, 1 / 16)


def coarse_rows(kernel: Kernel) -> Array:
    """Draw few enough rows to keep, by their shares, and so that no region gets too many."""
    gains, rng = kernel.gains, np.random.default_rng(0)
    height, width = gains.shape
    count = max(int(height * min(_COARSE_BYTES / gains.bytes, _MOST_COARSE_SHARE)), 1)
    columns = rng.choice(width, _REGIONS)
    regions = (gains.block(slice(None), columns) - gains.target_norms[columns]).argmax(axis=1)
    order = np.lexsort((rng.random(height), regions))
    return order[kernel.shares[order].cumsum().searchsorted((np.arange(count) + 0.5) / count)]


def converge_in_passes(
    kernel: Kernel, plan: Scaling, steps: Steps, advance: Advance, *, checked: bool
) -> tuple[Scaling, Array]:
    """Return the last pass's scaling, and the potentials that `steps` found on the samples.

    If `checked`, they are that scaling's, and it meets the goal; else one solved sample will do.
    """
    for _ in range(_MOST_PASSES):
        if plan.meets(kernel.goal):
            return plan, kernel.potentials(plan)
        if plan.error < ROUNDING_LEVEL:
            break
        goal = max(kernel.goal / 5, plan.error / _TRUSTED_CUT)
        solved = _solved(*kernel.stand_in(plan), goal, steps)
        if solved.meets(goal) and not checked:
            return plan, kernel.potentials(solved)
        plan = _moved(kernel, plan, solved.offsets)
        advance()
    raise plan.stalled()


def _solved(sample: Kernel, plan: Scaling, goal: float, steps: Steps) -> Scaling:
    for solved in islice(steps(sample, plan), _MOST_STEPS):
        if solved.meets(goal) or solved.headroom <= 0:
            break
    return solved


def _moved(kernel: Kernel, plan: Scaling, move: Array) -> Scaling:
    """Build the kernel at as much of the move as helps, or else after a step of Sinkhorn's."""
    start, before = kernel.potentials(plan), replace(plan, objective=kernel.value(plan))
    for share in _SHORTENINGS:
        trial = kernel.build(kernel.eps, start + kernel.eps * share * move)
        after = replace(trial, offsets=share * move, objective=kernel.value(trial))
        if after.improves_on(before, kernel.rounding):
            return trial
    return kernel.build(kernel.eps, start + kernel.eps * np.log(kernel.demand / plan.arrivals))
