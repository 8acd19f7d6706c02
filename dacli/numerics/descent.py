"""L-BFGS for smooth convex problems. Loading SciPy's would take longer than most fits do."""

from collections import deque
from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array

Objective = Callable[[Array], tuple[float, Array]]
"""From a point to the value and the gradient there."""

_MEMORY = 10
_MOST_STEPS = 3000
_MOST_HALVINGS = 40


def minimize(objective: Objective, start: Array, tol: float) -> tuple[Array, bool]:
    """Return the minimum, and whether both the slope and the root of the gain left are below `tol`.

    The variables should be scaled so that the curvature is about one.
    """
    point = start
    value, slope = objective(point)
    history: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
    for _ in range(_MOST_STEPS):
        move = -_newton_guess(slope, history)
        if max(np.vdot(slope, slope), np.vdot(slope, -move)) <= tol**2:
            return point, True
        for _ in range(_MOST_HALVINGS):
            new_value, new_slope = objective(point + move)
            # By convexity a move that still goes downhill has gained, even if rounding hides it.
            if new_value <= value + 1e-4 * np.vdot(slope, move) or np.vdot(new_slope, move) <= 0:
                break
            move /= 2
        else:
            break
        change = new_slope - slope
        if (curvature := float(np.vdot(move, change))) > 0:
            history.append((move, change, curvature))
        point, value, slope = point + move, new_value, new_slope
    return point, False


def _newton_guess(slope: Array, history: deque[tuple[Array, Array, float]]) -> Array:
    """Apply the inverse curvature that the last moves showed (Nocedal 1980)."""
    guess, shares = slope.copy(), []
    for move, change, curvature in reversed(history):
        shares.append(np.vdot(move, guess) / curvature)
        guess -= shares[-1] * change
    if history:
        _, change, curvature = history[-1]
        guess *= curvature / np.vdot(change, change)
    for move, change, curvature in history:
        guess += (shares.pop() - np.vdot(change, guess) / curvature) * move
    return guess
