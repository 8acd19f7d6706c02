"""Steps on a kernel that is too large to keep: solve its sample, then check with one pass."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.kernel import Kernel, Scaling

Steps = Callable[[Kernel, Scaling], Iterator[Scaling]]

_MOST_STEPS = 130
_TRUSTED_CUT = 300
"""A sample seldom cuts the true error by more than this."""
_SHORTENINGS = (1, 1 / 4, 1 / 16)


def sampled_step(kernel: Kernel, plan: Scaling, steps: Steps) -> Scaling:
    """Build the kernel at better potentials, which `steps` find on its sample."""
    start, value = kernel.potentials(plan), kernel.value(plan)
    goal = max(kernel.goal / 5, plan.error / _TRUSTED_CUT)
    move = _solved_offsets(*kernel.stand_in(plan), goal, steps)
    for share in _SHORTENINGS:
        trial = kernel.build(kernel.eps, start + kernel.eps * share * move)
        comparable = replace(trial, offsets=share * move, objective=kernel.value(trial))
        if comparable.improves_on(replace(plan, objective=value), kernel.rounding):
            return trial
    return kernel.build(kernel.eps, start + kernel.eps * np.log(kernel.demand / plan.arrivals))


def _solved_offsets(sample: Kernel, plan: Scaling, goal: float, steps: Steps) -> Array:
    for solved in islice(steps(sample, plan), _MOST_STEPS):
        if solved.meets(goal) or solved.headroom <= 0:
            break
    return solved.offsets
