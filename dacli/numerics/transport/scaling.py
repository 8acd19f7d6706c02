"""A plan that scaling a kernel gives."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError

REACH = 96.0
"""How far offsets may spread before entries that were raised to the floor begin to count."""
ROUNDING_LEVEL = 1e-13


@dataclass(frozen=True)
class Scaling:
    """The plan rows[i] * kernel[i, j] * columns[j], whose rows have their right masses."""

    offsets: Array
    """What the potentials have gained since the kernel was built, from 0 to REACH."""
    masses: Array
    """The plan's row sums."""
    rows: Array
    row_sums: Array
    """Of kernel[i, j] * columns[j]."""
    columns: Array
    arrivals: Array
    """The plan's column sums."""
    shortfalls: Array
    """The demand less the arrivals."""
    error: float
    missing: float
    """A bound on the mass that the entries left out of the kernel would carry."""
    objective: float
    """The semi-dual, which the best offsets maximise; comparable within one kernel."""

    @property
    def headroom(self) -> float:
        """How much further the offsets can spread before the kernel has to be built again."""
        return REACH - float(self.offsets.max())

    def meets(self, goal: float) -> bool:
        # One starved column can hide in the L1 error, and what is carried to it would be wrong.
        return self.error <= goal and bool((self.shortfalls <= self.arrivals).all())

    def stalled(self) -> SolverError:
        return SolverError(
            f"transport stalled at a marginal error of {self.error:.1e}; "
            "raise tol or reg, or use reg=0 for the exact problem"
        )

    def improves_on(self, other: "Scaling", rounding: float = 0.0) -> bool:
        """Judge by the objective, and by its slopes where rounding hides its change."""
        noise = 4 * float(np.finfo(self.columns.dtype).eps) + ROUNDING_LEVEL + rounding
        gain = self.objective - other.objective
        if abs(gain) > noise:
            return gain > 0
        move = self.offsets - other.offsets
        slopes = self.shortfalls + other.shortfalls
        return bool(slopes @ (move - move.mean()) > 0) or self.error < other.error
