"""L-BFGS for smooth convex problems. Loading SciPy's would take longer than most fits do."""

from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array

Objective = Callable[[Array], tuple[float, Array]]
"""From a point to the value and the gradient there."""
Preconditioner = Callable[[Array], Array]
"""Divides a gradient by roughly the curvature."""

_MEMORY = 12
_MOST_HALVINGS = 40


def minimize(
    objective: Objective,
    start: Array,
    tol: float,
    precondition: Preconditioner = np.asarray,
    steps: int = 3000,
) -> tuple[Array, bool]:
    """Return the minimum, and whether the root of the gain left is below `tol`.

    That has to hold both by the preconditioner and by the curvature met on the way. Without a
    preconditioner, the variables should be scaled so that the curvature is about one.
    """
    point, history = start, _History(start.size)
    value, slope = objective(point)
    guess = precondition(slope)
    for _ in range(steps):
        move = history.newton_move(slope.ravel(), guess.ravel()).reshape(point.shape)
        if max(np.vdot(slope, guess), np.vdot(slope, -move)) <= tol**2:
            return point, True
        for _ in range(_MOST_HALVINGS):
            new_value, new_slope = objective(point + move)
            # By convexity a move that still goes downhill has gained, even if rounding hides it.
            if new_value <= value + 1e-4 * np.vdot(slope, move) or np.vdot(new_slope, move) <= 0:
                break
            move /= 2
        else:
            break
        new_guess = precondition(new_slope)
        history.add(move.ravel(), (new_slope - slope).ravel(), (new_guess - guess).ravel())
        point, value, slope, guess = point + move, new_value, new_slope, new_guess
    return point, False


class _History:
    """The last moves, and the curvature that they showed.

    The two loops of Nocedal (1980) are written as products (Byrd, Nocedal and Schnabel 1994),
    since on small problems their many calls would cost as much as the objective.
    """

    def __init__(self, size: int) -> None:
        self._moves, self._changes, self._guesses = np.zeros((3, _MEMORY, size))
        self._curvatures = np.zeros(_MEMORY)
        # Of the triangle that holds each move's products with its own and all later changes.
        self._inverse = np.zeros((_MEMORY, _MEMORY))
        self._scale, self._count = 1.0, 0

    def add(self, move: Array, change: Array, guess: Array) -> None:
        """Take a move, the change of the slope, and that change preconditioned."""
        curvature, square = move @ change, guess @ change
        if not (curvature > 0 and square > 0):
            return
        slot = self._count % _MEMORY
        self._moves[slot], self._changes[slot], self._guesses[slot] = move, change, guess
        self._inverse[slot] = 0
        self._inverse[:, slot] = self._inverse @ (self._moves @ change) / -curvature
        self._inverse[slot, slot], self._curvatures[slot] = 1 / curvature, curvature
        self._scale, self._count = curvature / square, self._count + 1

    def newton_move(self, slope: Array, guess: Array) -> Array:
        shares = self._inverse @ (self._moves @ slope)
        move = self._scale * (shares @ self._guesses - guess)
        move -= (self._curvatures * shares + self._changes @ move) @ self._inverse @ self._moves
        return move
