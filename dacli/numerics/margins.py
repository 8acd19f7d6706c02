"""The dual of a two-class support vector machine.

It finds the coefficients b, summing to zero and each between zero and its limit, that maximise
signs . b - b K b / 2. A row's residual, its sign minus K b, is the slope of that.

Few rows are solved by moving two coefficients at a time (Fan, Chen and Lin 2005). Of many, the
part that is furthest from the optimum is improved (Joachims 1999), which is the same problem on
fewer rows. The kernel is therefore needed only in blocks, and no row of it is kept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from threading import Lock
from typing import Any, NamedTuple, Protocol

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.compiled import compiled

BLOCK = 256
"""The most rows whose kernel is taken whole."""

_TOLERANCE = 1e-3
"""Of the gap, as in LIBSVM."""
_MOST_STEPS = 10**7
_STEPS_PER_PART = 4 * BLOCK
_GROWTH = 4
"""How many times larger each part is than the one inside it."""
_GAP_LEFT = 0.2
"""A part is left at this share of the gap, since the other rows will upset it again."""
_LEAST_CURVATURE = 1e-12

_affordable_steps = 100_000
"""How many more this process may interpret before numba would have paid for itself."""
_interpreter = Lock()


class Kernel(Protocol):
    def __call__(self, columns: Array) -> Callable[[Array], Array]:
        """Return what gives the block of any rows with these columns. The diagonal is one."""


class Machine(NamedTuple):
    coefficients: Array
    bias: float
    converged: bool


def fit_machine(kernel: Kernel, rows: Array, limits: Array) -> Machine:
    """Solve on these rows of the kernel; a limit has the sign of its row's class."""
    room = np.array([np.maximum(limits, 0), np.maximum(-limits, 0)])
    dual = _Dual(kernel, rows, limits > 0, np.sign(limits), room)
    dual.improve(_TOLERANCE, max(_MOST_STEPS, 100 * len(rows)))
    rising, falling = dual.slopes().max(axis=1)
    return Machine(dual.coefficients(), (rising - falling) / 2, rising + falling <= _TOLERANCE)


@dataclass(frozen=True)
class _Dual:
    kernel: Kernel
    rows: Array
    positive: Array
    residuals: Array
    room: Array
    """(2, rows): how far each coefficient can rise, and how far it can fall."""

    def coefficients(self) -> Array:
        return np.where(self.positive, self.room[1], -self.room[0])

    def slopes(self) -> Array:
        """Return the gain from raising each coefficient, and from lowering it; -inf if barred.

        The gap is the best of one plus the best of the other.
        """
        return np.where(self.room > 0, [self.residuals, -self.residuals], -np.inf)

    def improve(self, enough: float, most_steps: int) -> int:
        """Bring the gap down to `enough`, and return the number of steps taken."""
        by = self._by_pairs if len(self.rows) <= BLOCK else self._by_parts
        return by(enough, most_steps)

    def _by_pairs(self, enough: float, most_steps: int) -> int:
        curvatures = 1 - self.kernel(self.rows)(self.rows)
        np.fill_diagonal(curvatures, 0)
        curvatures += _LEAST_CURVATURE
        steps, taken = 0, _STEPS_PER_PART
        while taken == _STEPS_PER_PART and steps < most_steps:
            taken = _run_pairs(curvatures, self.residuals, self.room, enough)
            steps += taken
        return steps

    def _by_parts(self, enough: float, most_steps: int) -> int:
        size = BLOCK
        while 2 * _GROWTH * size <= len(self.rows):
            size *= _GROWTH
        steps, last_steep = 0, np.zeros(len(self.rows))
        for turn in count(1):
            slopes = self.slopes()
            gap = slopes.max(axis=1).sum()
            if gap <= enough or steps >= most_steps:
                break
            # Half of a part are the steepest rows. It is filled up with rows that are free to
            # move both ways, then with the recently steep, lest the parts undo each other.
            steep = _largest(slopes, size // 4)
            priority = last_steep + turn * self.room.all(axis=0)
            priority[steep], last_steep[steep] = np.inf, turn
            steps += self._improve_part(_largest(priority, size), max(_GAP_LEFT * gap, enough))
        return steps

    def _improve_part(self, chosen: Array, enough: float) -> int:
        own = (each.take(chosen, axis=-1) for each in (self.positive, self.residuals, self.room))
        part = _Dual(self.kernel, self.rows[chosen], *own)
        before = part.coefficients()
        steps = part.improve(enough, _STEPS_PER_PART * (len(chosen) // BLOCK) ** 2)
        changes = part.coefficients() - before
        rows, changes = part.rows[changes != 0], changes[changes != 0]

        def lower_residuals(others: Array) -> None:
            block = self.kernel(self.rows[others])
            for span in spans(len(rows), BLOCK // 2):
                self.residuals[others] -= changes[span] @ block(rows[span])

        rest = np.delete(np.arange(len(self.rows)), chosen)
        thread_map(lower_residuals, [rest[span] for span in spans(len(rest), 4 * BLOCK)])
        self.residuals[chosen], self.room[:, chosen] = part.residuals, part.room
        # A step is counted in any case, so that the loop ends.
        return max(steps, 1)


def _largest(values: Array, size: int) -> Array:
    return np.argpartition(values, -size)[..., -size:]


def _run_pairs(*arguments: Any) -> int:
    global _affordable_steps
    if _affordable_steps <= 0:
        return compiled(_move_pairs)(*arguments)
    # Two threads in this loop would spend their time handing the interpreter to each other.
    with _interpreter:
        taken = _move_pairs(*arguments)
        _affordable_steps -= taken
    return taken


def _move_pairs(curvatures: Array, residuals: Array, room: Array, enough: float) -> int:
    """Raise the steepest coefficient and lower the one that then gains most, time after time.

    This is written for both the interpreter and numba, which agree bit for bit.
    """
    rise, fall = room[0], room[1]
    barred = np.where(room > 0, 0.0, np.inf)
    no_rise, no_fall = barred[0], barred[1]
    for taken in range(_STEPS_PER_PART):
        up = (residuals - no_rise).argmax()
        slopes, from_up = residuals[up] - residuals - no_fall, curvatures[up]
        down = (slopes * np.abs(slopes) / from_up).argmax()
        if slopes[down] <= enough and slopes[slopes.argmax()] <= enough:
            return taken
        step = min(slopes[down] / (2 * from_up[down]), rise[up], fall[down])
        rise[up] -= step
        fall[up] += step
        rise[down] += step
        fall[down] -= step
        no_fall[up] = no_rise[down] = 0.0
        no_rise[up] = 0.0 if rise[up] else np.inf
        no_fall[down] = 0.0 if fall[down] else np.inf
        np.add(residuals, step * (from_up - curvatures[down]), residuals)
    return _STEPS_PER_PART
