"""Sinkhorn's iteration with Anderson acceleration: the quick way while the plan is smooth."""

from collections.abc import Iterator

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.scaling import Scaling

_MEMORY = 10
_LONGEST_EXTRAPOLATION = 8.0


def sinkhorn_steps(kernel: Kernel, plan: Scaling) -> Iterator[Scaling]:
    """Yield ever better scalings of the kernel."""
    history = _Anderson(len(plan.offsets))
    while True:
        plain_step = np.log(kernel.demand / plan.arrivals)
        step = plain_step / _response(kernel, plan, plain_step)
        trial = kernel.scale(plan.offsets + step + history.extrapolation(plan.offsets, step))
        if not trial.improves_on(plan):
            trial = kernel.scale(plan.offsets + plain_step)
            history.forget()
        plan = trial
        yield plan


def _response(kernel: Kernel, plan: Scaling, plain_step: Array) -> Array:
    """Estimate how strongly each column's arrivals follow its own offset.

    Sinkhorn assumes fully. But a row that sends a column nearly all it has cannot send more, so
    that column needs a longer step, as far as the linear estimate can be trusted.
    """
    return np.minimum(1.02 - kernel.returning_share(plan) + np.abs(plain_step) / 2, 1)


class _Anderson:
    """The last few changes of the offsets and of their steps."""

    def __init__(self, width: int) -> None:
        self._changes, self._moves = np.zeros((2, _MEMORY, width))
        self._products = np.zeros((_MEMORY, _MEMORY))
        self.forget()

    def forget(self) -> None:
        self._count = 0
        self._last: tuple[Array, Array] | None = None

    def extrapolation(self, offsets: Array, step: Array) -> Array | float:
        """Return the move to the mix of the remembered offsets whose step would be shortest."""
        step, end = step - step.mean(), offsets + step
        end -= end.mean()
        last, self._last = self._last, (step, end)
        if last is None:
            return 0.0
        place, known = self._count % _MEMORY, slice(self._count + 1)
        self._count += 1
        self._changes[place], self._moves[place] = step - last[0], end - last[1]
        changes, products = self._changes[known], self._products[known, known]
        products[place] = products[:, place] = changes @ changes[place]
        products[place, place] += 1e-8 * products[place, place] + 1e-100
        move = -np.linalg.solve(products, changes @ step) @ self._moves[known]
        return move.clip(-_LONGEST_EXTRAPOLATION, _LONGEST_EXTRAPOLATION)
