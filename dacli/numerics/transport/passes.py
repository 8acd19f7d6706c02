"""Steps on a kernel that is too large to keep: solve its sample, then check with one pass."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.scaling import Scaling

Steps = Callable[[Kernel, Scaling], Iterator[Scaling]]

_COARSE_BYTES = 250_000_000
_MOST_COARSE_SHARE = 1 / 16
_REGIONS = 128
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
