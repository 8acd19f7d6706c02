"""Damped Newton steps on the semi-dual: for nearly sparse plans, on which Sinkhorn crawls.

The Hessian is diag(arrivals) - (1 - softness) P' diag(1 / masses) P, but for a term that only adds
a constant to the step. Conjugate gradients solve with it, helped by a factorisation of the same
matrix made from the plan's few largest entries.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.linalg import LinearOperator, cg, splu

from dacli.core.arrays import Array
from dacli.numerics.transport.kernel import Kernel
from dacli.numerics.transport.scaling import Scaling

_HALVINGS = 6
_MOST_GRADIENT_STEPS = 40
_ENTRIES_PER_POINT = 1.5
"""Enough for a spanning tree and its short cycles; more can fill the factors in."""
_MOST_ENTRIES_PER_POINT = 24.0
_MOST_POINTS_TO_FILL_IN = 30_000
"""The factors of more points could outgrow the memory."""


def newton_steps(kernel: Kernel, plan: Scaling, longest: float) -> Iterator[Scaling]:
    """Yield ever better scalings of the kernel; no step spreads offsets by more than `longest`."""
    least_damping = 16 * float(np.finfo(plan.columns.dtype).eps)
    caution, entries_per_point = 1.0, _ENTRIES_PER_POINT
    while True:
        # Damping in step with the error keeps the moves of nearly isolated columns finite.
        damping = max(caution * plan.error, least_damping)
        step, solved = _newton_step(kernel, plan, damping, entries_per_point)
        if not solved and sum(kernel.shape) <= _MOST_POINTS_TO_FILL_IN:
            entries_per_point = min(2 * entries_per_point, _MOST_ENTRIES_PER_POINT)
        step *= longest / max(np.ptp(step), longest)
        for halvings in range(_HALVINGS):
            trial = kernel.scale(plan.offsets + step / 2**halvings)
            if trial.improves_on(plan):
                break
        else:
            trial = kernel.scale(plan.offsets + np.log(kernel.demand / plan.arrivals))
        caution = float(np.clip(caution * (4 if halvings else 0.25), 1e-3, 1e6))
        plan = trial
        yield plan


def _newton_step(
    kernel: Kernel, plan: Scaling, damping: float, entries_per_point: float
) -> tuple[Array, bool]:
    """Return the step, and whether conjugate gradients converged on it."""
    gradient = plan.shortfalls
    damping_terms = damping * np.maximum(plan.arrivals, kernel.demand) + np.abs(gradient) / 8
    diagonal = plan.arrivals + damping_terms

    def hessian(values: Array) -> Array:
        size = np.abs(values).max() or 1.0
        return diagonal * values - size * kernel.round_trip(plan, values / size)

    shape = len(gradient), len(gradient)
    entries = _largest_entries(kernel, plan, int(entries_per_point * sum(kernel.shape)))
    step, unconverged = cg(
        LinearOperator(shape, hessian, dtype=np.float64),
        gradient,
        rtol=0.05,
        maxiter=_MOST_GRADIENT_STEPS,
        M=LinearOperator(
            shape, _sparse_solver(*entries, kernel.shape[0], diagonal), dtype=np.float64
        ),
    )
    return step, not unconverged


def _sparse_solver(
    rows: Array, columns: Array, entries: Array, height: int, diagonal: Array
) -> Callable[[Array], Array]:
    """Factorise [[I, Q], [Q', diagonal]], where Q holds the entries."""
    points = np.arange(height + len(diagonal))
    matrix = coo_array(
        (
            np.concatenate([np.ones(height), diagonal, entries, entries]),
            (
                np.concatenate([points, rows, height + columns]),
                np.concatenate([points, height + columns, rows]),
            ),
        )
    )
    factors = splu(
        matrix.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}
    )
    return lambda values: factors.solve(np.concatenate([np.zeros(height), values]))[height:]


def _largest_entries(kernel: Kernel, plan: Scaling, count: int) -> tuple[Array, Array, Array]:
    """Return the rows, the columns and the values of the largest entries of P, scaled as in Q."""
    weights = np.sqrt((1 - kernel.supply.softness) * plan.masses) / plan.row_sums
    rows, columns, entries = kernel.entries.candidates(weights, plan.columns, count)
    entries = weights[rows] * entries * plan.columns[columns]
    kept = np.argpartition(-entries, count)[:count] if count < len(entries) else slice(None)
    return rows[kept], columns[kept], entries[kept]
