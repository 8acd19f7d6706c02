"""Sinkhorn's iteration with Anderson acceleration: the quick way while the plan is smooth."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.scaling import Scaling

_MEMORY = 10
_LONGEST_EXTRAPOLATION = 8.0


def sinkhorn_steps(kernel: Kernel, plan: Scaling) -> Iterator[Scaling]:
    """Yield ever better scalings of the kernel."""
    offsets: deque[Array] = deque(maxlen=_MEMORY + 1)
    steps: deque[Array] = deque(maxlen=_MEMORY + 1)
    while True:
        plain_step = np.log(kernel.demand / plan.arrivals)
        step = plain_step / _response(kernel, plan, plain_step)
        offsets.append(plan.offsets - plan.offsets.mean())
        steps.append(step - step.mean())
        trial = kernel.scale(plan.offsets + step + _extrapolation(offsets, steps))
        if not trial.improves_on(plan):
            trial = kernel.scale(plan.offsets + plain_step)
            offsets.clear()
            steps.clear()
        plan = trial
        yield plan


def _response(kernel: Kernel, plan: Scaling, plain_step: Array) -> Array:
    """Estimate how strongly each column's arrivals follow its own offset.

    Sinkhorn assumes fully. But a row that sends a column nearly all it has cannot send more, so
    that column needs a longer step, as far as the linear estimate can be trusted.
    """
    return np.minimum(1.02 - kernel.returning_share(plan) + np.abs(plain_step) / 2, 1)


def _extrapolation(offsets: deque[Array], steps: deque[Array]) -> Array | float:
    """Return the move to the mix of the remembered offsets whose step would be shortest."""
    if len(steps) < 2:
        return 0.0
    moves, changes = np.diff(np.array(offsets), axis=0), np.diff(np.array(steps), axis=0)
    products = changes @ changes.T
    products += np.diag(1e-8 * products.diagonal() + 1e-100)
    mix = np.linalg.solve(products, changes @ steps[-1])
    return (-mix @ (moves + changes)).clip(-_LONGEST_EXTRAPOLATION, _LONGEST_EXTRAPOLATION)
