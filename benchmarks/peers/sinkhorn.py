"""POT at its best: the fastest variant and precision, stopped as soon as it meets the tolerance."""

import time
import warnings
from dataclasses import dataclass, replace

import numpy as np
import ot

from benchmarks.clouds import class_values, marginal_error
from dacli.core.arrays import Array


@dataclass(frozen=True)
class Settings:
    method: str
    dtype: str
    iterations: int
    enough: bool = True
    """If false, POT needs more iterations than these, so its time is a lower bound."""


def pot_solve(source: Array, target: Array, reg: float, settings: Settings) -> tuple[Array, Array]:
    """Return the plan and the costs."""
    costs = _costs(source, target, settings.dtype)
    supply, demand = (ot.unif(count, costs) for count in costs.shape)
    if settings.method == "emd":
        return ot.emd(supply, demand, costs, numItermax=settings.iterations), costs
    with warnings.catch_warnings(action="ignore"):
        eps = reg * costs.mean()
        plan = ot.sinkhorn(supply, demand, costs, eps, settings.method, settings.iterations, 0)
    return plan, costs


def carried(reg: float, settings: Settings, source: Array, target: Array) -> tuple[Array, ...]:
    """Return the plan, the costs, and the classes' values as they arrive in the target."""
    plan, costs = pot_solve(source, target, reg, settings)
    return plan, costs, len(target) * (plan.T @ class_values(len(source)).astype(plan.dtype))


def best_settings(
    source: Array, target: Array, reg: float, tol: float, patience: float
) -> Settings:
    """Try each variant for about `patience` seconds."""
    if reg == 0:
        return Settings("emd", "float64", 10**10)
    for dtype in ("float32", "float64"):
        if settings := _plain_settings(_costs(source, target, dtype), reg, tol, patience):
            # Counted in float32, the error can look smaller than that of POT's plan.
            error = marginal_error(pot_solve(source, target, reg, settings)[0])
            return replace(settings, enough=settings.enough and error <= 1.1 * tol)
    # Only where the plain kernel underflows; elsewhere these do the same work more slowly.
    slower = Settings("sinkhorn_stabilized", "float64", 1), Settings("sinkhorn_log", "float32", 1)
    bounds = [_lower_bound(source, target, reg, tol, patience, settings) for settings in slower]
    return min(bounds, key=lambda bound: bound[0])[1]


def _costs(source: Array, target: Array, dtype: str) -> Array:
    return ot.dist(source.astype(dtype, copy=False), target.astype(dtype, copy=False))


def _plain_settings(costs: Array, reg: float, tol: float, patience: float) -> Settings | None:
    """Count the iterations by repeating POT's, whose own stopping rule is not the L1 error."""
    supply, demand = (ot.unif(count, costs) for count in costs.shape)
    kernel = np.exp(costs / -(reg * costs.mean()))
    deadline = time.perf_counter() + patience
    arriving, count = supply @ kernel, 0
    with np.errstate(all="ignore"):
        while time.perf_counter() < deadline:
            columns = demand / arriving
            arriving = supply / (kernel @ columns) @ kernel
            error, count = np.abs(arriving * columns - demand).sum(), count + 1
            if not np.isfinite(error):
                return None
            if error <= tol:
                break
    return Settings("sinkhorn", costs.dtype.name, count, enough=bool(error <= tol))


def _lower_bound(
    source: Array, target: Array, reg: float, tol: float, patience: float, settings: Settings
) -> tuple[float, Settings]:
    """Return the longest run found that misses the tolerance: its seconds and its settings."""
    bound = 0.0, replace(settings, enough=False)
    while bound[0] < patience / 2:
        start = time.perf_counter()
        plan, _ = pot_solve(source, target, reg, settings)
        seconds, error = time.perf_counter() - start, marginal_error(plan)
        if error <= tol:
            break
        # POT returns early, with a useless plan, when a variant breaks down.
        if not np.isfinite(error) or (settings.iterations > 100 and seconds < 1.2 * bound[0]):
            return np.inf, bound[1]
        bound = seconds, replace(settings, enough=False)
        settings = replace(settings, iterations=3 * settings.iterations)
    return bound
