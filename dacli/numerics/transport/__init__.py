"""Optimal transport between two point clouds, under squared Euclidean cost."""

from dacli.numerics.transport.batches import Batches
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.exact import ExactSolver
from dacli.numerics.transport.solve import DEFAULT_TOL, AnySolver, couple, solver_for
from dacli.numerics.transport.terms import Relaxation, Tolls

__all__ = [
    "DEFAULT_TOL",
    "AnySolver",
    "Batches",
    "Coupling",
    "ExactSolver",
    "Relaxation",
    "Tolls",
    "couple",
    "solver_for",
]
