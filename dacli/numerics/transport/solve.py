"""Couple two point clouds."""

import numpy as np
from numpy.typing import ArrayLike

from dacli.core.arrays import Array
from dacli.core.errors import InputError, SolverError
from dacli.core.parallel import serial_blas
from dacli.numerics.transport.coupling import Coupling

DEFAULT_REG = 0.02
DEFAULT_TOL = 1e-4


def couple(
    X_source: ArrayLike,
    X_target: ArrayLike,
    reg: float = DEFAULT_REG,
    tol: float = DEFAULT_TOL,
    *,
    source_weights: ArrayLike | None = None,
) -> Coupling:
    """Return the cheapest coupling of the source's rows with the target's."""
    source, target = np.asarray(X_source, np.float64), np.asarray(X_target, np.float64)
    if not (reg >= 0 and tol > 0):
        raise InputError(f"transport needs reg >= 0 and tol > 0, got {reg} and {tol}")
    supply = np.ones(len(source)) if source_weights is None else np.asarray(source_weights, float)
    supply, demand = supply / supply.sum(), np.full(len(target), 1 / len(target))
    source, target = source - source.mean(axis=0), target - source.mean(axis=0)
    with serial_blas():
        cost = (source**2).sum(axis=1)[:, None] + (target**2).sum(axis=1) - 2 * source @ target.T
        if reg == 0:
            import ot

            plan = ot.emd(supply, demand, cost / (cost.mean() or 1), numItermax=10**9)
        else:
            plan = _sinkhorn(cost / (reg * cost.mean() or 1), supply, demand, tol)
    error = np.abs(plan.sum(axis=1) - supply).sum() + np.abs(plan.sum(axis=0) - demand).sum()
    return Coupling(float(np.sqrt(max((plan * cost).sum(), 0))), float(error), plan)


def _sinkhorn(cost: Array, supply: Array, demand: Array, tol: float) -> Array:
    potential = cost.min(axis=0)
    for _ in range(500):
        logits = potential - cost
        kernel = np.exp(logits - logits.max(axis=1, keepdims=True)) + 1e-100
        columns = np.ones(len(demand))
        for _ in range(100):
            rows = supply / (kernel @ columns)
            arriving = rows @ kernel
            if np.abs(arriving * columns - demand).sum() <= tol:
                return rows[:, None] * kernel * columns
            columns = np.clip(demand / arriving, 1e-30, 1e30)
        potential += np.log(columns)
    raise SolverError("transport missed its tolerance; raise reg or tol")
