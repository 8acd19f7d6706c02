"""The Gibbs kernel at one eps, and the plans that scaling it gives."""

import math
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.dense import ROW_TOP, DenseEntries
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.sparse import SparseEntries, is_sparse
from dacli.numerics.transport.supply import FixedSupply, RelaxedSupply
from dacli.numerics.transport.terms import Relaxation

_LEAST_COLUMN = -78.0
"""With ROW_TOP and REACH, this keeps the sums of a sweep within float32's e^-87 to e^88."""

REACH = 96.0
"""How far offsets may spread before entries that were raised to the floor begin to count."""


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
    error: float
    missing: float
    """A bound on the mass that the entries left out of the kernel would carry."""
    objective: float
    """The semi-dual, which the best offsets maximise; comparable within one kernel."""

    @property
    def headroom(self) -> float:
        """How much further the offsets can spread before the kernel has to be built again."""
        return REACH - float(self.offsets.max())

    def improves_on(self, other: "Scaling") -> bool:
        """Judge by the objective, and by its slopes where rounding hides its change."""
        noise = 4 * float(np.finfo(self.columns.dtype).eps) + 1e-13
        gain = self.objective - other.objective
        if abs(gain) > noise:
            return gain > 0
        move = self.offsets - other.offsets
        slopes = 2 / len(move) - self.arrivals - other.arrivals
        return bool(slopes @ (move - move.mean()) > 0) or self.error < other.error


class Kernel:
    """exp((gain + potential of the column) / eps), scaled so that all rows have one maximum."""

    entries: DenseEntries | SparseEntries
    supply: FixedSupply | RelaxedSupply

    def __init__(
        self, gains: Gains, shares: Array, goal: float, relaxation: Relaxation | None
    ) -> None:
        self.shape = gains.shape
        self._shares, self._relaxation = shares, relaxation
        self.demand = 1 / gains.shape[1]
        self.eps = math.inf
        self._gains = gains
        self._absorbed = np.zeros(gains.shape[1])
        # Entries this far below their row's largest add up to at most half the goal.
        self._depth = min(math.log(2 * gains.shape[1] / goal), REACH)

    def build(self, eps: float, potentials: Array) -> Scaling:
        """Fill the kernel and return its plan; `potentials` are in the units of the gains."""
        if hasattr(self, "entries"):
            del self.entries, self.supply  # Before their successors take as much memory again.
        self.eps, self._absorbed = eps, potentials - potentials.mean()
        if is_sparse(self._gains, eps, self._absorbed, self._depth):
            self.entries = SparseEntries(self._gains, eps, self._absorbed, self._depth)
        else:
            self.entries = DenseEntries(self._gains, eps, self._absorbed)
        if self._relaxation:
            self.supply = RelaxedSupply(self.entries, self._shares, self._relaxation, eps)
        else:
            self.supply = FixedSupply(self.entries, self._shares)
        return self.scale(np.zeros(self.shape[1]))

    def scale(self, offsets: Array) -> Scaling:
        """Return the plan of these offsets, cut down to REACH."""
        offsets = np.minimum(offsets - offsets.min(), REACH)
        columns = np.exp(offsets + _LEAST_COLUMN).astype(self.entries.dtype)
        masses, row_sums, column_sums, level = self.supply.depart(columns)
        # A column that gets nothing may be only just out of sight, so its step is limited.
        sight = self._depth if self.entries.left_out else REACH
        arrivals = np.maximum(column_sums * columns, self.demand * math.exp(-sight))
        rows = masses / row_sums
        return Scaling(
            offsets=offsets,
            masses=masses,
            rows=rows,
            row_sums=row_sums,
            columns=columns,
            arrivals=arrivals,
            error=float(np.abs(arrivals - self.demand).sum()),
            missing=self.entries.left_out * float(rows.sum()) * float(columns.sum()),
            objective=float(offsets.mean()) - level,
        )

    def potentials(self, plan: Scaling) -> Array:
        """Return the target's potentials in this plan."""
        return self._absorbed + self.eps * plan.offsets

    def round_trip(self, plan: Scaling, values: Array) -> Array:
        """Return (1 - softness) P' diag(1 / masses) P values, for values of at most one in size."""
        scaled = (plan.columns * values).astype(self.entries.dtype)
        weights = (1 - self.supply.softness) * plan.rows / plan.row_sums
        return plan.columns * self.entries.sweep(scaled, weights, np.multiply)[1]

    def returning_share(self, plan: Scaling) -> Array:
        """Estimate the diagonal of the round trip, as a share of each column's arrivals."""
        shares = math.exp(ROW_TOP) / plan.row_sums * plan.columns[self.entries.favourites]
        returning = (1 - self.supply.softness) * plan.masses * shares**2
        return np.bincount(self.entries.favourites, returning, self.shape[1]) / plan.arrivals
