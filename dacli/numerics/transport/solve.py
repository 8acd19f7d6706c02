"""Couple two point clouds."""

from numpy.typing import ArrayLike

from dacli.core.parallel import serial_blas
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.entropic import EntropicSolver
from dacli.numerics.transport.exact import ExactSolver
from dacli.numerics.transport.inputs import check_settings, masses, point_matrices

DEFAULT_TOL = 1e-4


def couple(
    X_source: ArrayLike,
    X_target: ArrayLike,
    reg: float | None = None,
    tol: float = DEFAULT_TOL,
    *,
    source_weights: ArrayLike | None = None,
) -> Coupling:
    """Return the cheapest coupling of the source's rows with the target's.

    The cost is the squared Euclidean distance. `reg` is the entropic weight as a share of the mean
    cost; 0 is the exact problem, and None sets it from the data. `tol` bounds the L1 error of both
    marginals together. Rows weigh the same unless `source_weights` (non-negative, with any total)
    is given.

    Raises InputError for bad input, and SolverError if `tol` cannot be met.
    """
    with serial_blas():
        return solver_for(X_source, X_target, reg, tol, source_weights).solve()


def solver_for(
    X_source: ArrayLike,
    X_target: ArrayLike,
    reg: float | None,
    tol: float,
    source_weights: ArrayLike | None = None,
) -> EntropicSolver | ExactSolver:
    """Prepare what `couple` does, for a caller that solves many times and holds `serial_blas`."""
    check_settings(reg, tol)
    source_points, target_points = point_matrices(X_source, X_target)
    supply = masses(source_weights, len(source_points))
    source = Cloud.around_mean(source_points, "X_source")
    target = Cloud.around_mean(target_points, "X_target")
    if reg == 0:
        return ExactSolver(source, target, supply, float(tol))
    return EntropicSolver(source, target, supply, reg and float(reg), float(tol))
