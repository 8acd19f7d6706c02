"""Optimal transport between two point clouds, under squared Euclidean cost."""

from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.entropic import EntropicSolver
from dacli.numerics.transport.solve import DEFAULT_TOL, couple, solver_for
from dacli.numerics.transport.terms import Relaxation, Tolls

__all__ = [
    "DEFAULT_TOL",
    "Coupling",
    "EntropicSolver",
    "Relaxation",
    "Tolls",
    "couple",
    "solver_for",
]
