"""Optimal transport between two point clouds, under squared Euclidean cost."""

from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.solve import DEFAULT_TOL, couple

__all__ = ["DEFAULT_TOL", "Coupling", "couple"]
