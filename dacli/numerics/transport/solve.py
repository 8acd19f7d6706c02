"""Couple two point clouds."""

from numpy.typing import ArrayLike

from dacli.core.arrays import Array
from dacli.core.parallel import serial_blas
from dacli.numerics.transport.batches import BatchedSolver, Batches, Solver
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.entropic import EntropicSolver
from dacli.numerics.transport.exact import ExactSolver
from dacli.numerics.transport.inputs import check_settings, masses, point_matrices

AnySolver = Solver | BatchedSolver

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
    batches: Batches | None = None,
) -> AnySolver:
    """Prepare what `couple` does, for a caller that solves many times and holds `serial_blas`."""
    check_settings(reg, tol)
    points = point_matrices(X_source, X_target)

    def prepare(
        source: Array, target: Array, weights: ArrayLike | None, like: Solver | None
    ) -> Solver:
        supply = masses(weights, len(source))
        clouds = Cloud.around_mean(source, "X_source"), Cloud.around_mean(target, "X_target")
        if reg == 0:
            return ExactSolver(*clouds, supply, float(tol))
        assert not isinstance(like, ExactSolver)
        return EntropicSolver(*clouds, supply, reg and float(reg), float(tol), like)

    if batches is None:
        return prepare(*points, source_weights, None)
    return BatchedSolver(*points, masses(source_weights, len(points[0])), batches, prepare)
