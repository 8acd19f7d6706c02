"""The Gibbs kernel at one eps."""

import copy
import math

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.dense import ROW_TOP, DenseEntries
from dacli.numerics.transport.gains import MOST_CHEAP_FEATURES, Gains
from dacli.numerics.transport.scaling import REACH, Scaling
from dacli.numerics.transport.sparse import SparseEntries, is_sparse, near_tops
from dacli.numerics.transport.supply import FixedSupply, RelaxedSupply
from dacli.numerics.transport.terms import Relaxation
from dacli.numerics.transport.tiled import TiledEntries

_LEAST_COLUMN = -78.0
"""With ROW_TOP and REACH, this keeps the sums of a sweep within float32's e^-87 to e^88."""


class Kernel:
    """exp((gain + potential of the column) / eps), scaled so that all rows have one maximum."""

    entries: DenseEntries | SparseEntries
    supply: FixedSupply | RelaxedSupply

    def __init__(
        self, gains: Gains, shares: Array, goal: float, relaxation: Relaxation | None
    ) -> None:
        self.shape = gains.shape
        self.shares, self._relaxation = shares, relaxation
        self.demand = np.full(gains.shape[1], 1 / gains.shape[1])
        self.eps = math.inf
        # Each pass draws afresh, or one unlucky sample would slow them all.
        self._rng = np.random.default_rng(0)
        self.gains, self.goal = gains, goal
        self._classes, self._tolls = gains.classes, gains.tolls  # The next solve replaces them.
        self._absorbed = np.zeros(gains.shape[1])
        # Entries this far below their row's largest add up to at most half the goal.
        self._depth = min(math.log(2 * gains.shape[1] / goal), REACH)

    def build(self, eps: float, potentials: Array) -> Scaling:
        """Fill the kernel and return its plan; `potentials` are in the units of the gains."""
        if hasattr(self, "entries"):
            del self.entries, self.supply  # Before their successors take as much memory again.
            self.expect_rebuilds()
        self.eps, self._absorbed = eps, potentials - potentials.mean()
        terms = self.gains, eps, self._absorbed
        if not self.gains.room:
            return self._take(TiledEntries(*terms, self._rng))
        if is_sparse(*terms, self._depth):
            self.expect_rebuilds()
            return self._take(near_tops(*terms, self._depth))
        return self._take(DenseEntries(*terms))

    def expect_rebuilds(self) -> None:
        if self.gains.width > MOST_CHEAP_FEATURES:
            self.gains.store(spare=1)

    def of_rows(self, rows: Array, goal: float) -> "Kernel":
        """Return the problem of some rows, with equal shares."""
        relaxation = self._relaxation and self._relaxation.of_rows(rows)
        return Kernel(self.gains.of_rows(rows), np.full(len(rows), 1 / len(rows)), goal, relaxation)

    def stand_in(self, plan: Scaling) -> tuple["Kernel", Scaling]:
        """Return the sample of a tiled kernel and its plan.

        Its demand is as far from what arrives in it as the true one is in the true `plan`, so the
        errors of sampling vanish together with that plan's.
        """
        assert isinstance(self.entries, TiledEntries)
        sample = copy.copy(self)
        sums = plan.row_sums / plan.columns[0], plan.arrivals / plan.columns
        start = sample._take(self.entries.take_sample(plan.masses, plan.rows, *sums))
        sample.demand = self.demand * start.arrivals / plan.arrivals
        sample.demand /= sample.demand.sum()
        return sample, sample.scale(start.offsets)

    def _take(self, entries: DenseEntries | SparseEntries) -> Scaling:
        self.entries = entries
        if self._relaxation:
            self.supply = RelaxedSupply(entries, self.shares, self._relaxation, self.eps)
        else:
            self.supply = FixedSupply(entries, self.shares, self.eps)
        return self.scale(np.zeros(self.shape[1]))

    def scale(self, offsets: Array) -> Scaling:
        """Return the plan of these offsets, cut down to REACH."""
        offsets = np.minimum(offsets - offsets.min(), REACH)
        columns = np.exp(offsets + _LEAST_COLUMN).astype(self.entries.dtype)
        masses, row_sums, column_sums, level = self.supply.depart(columns)
        # A column that gets nothing may be only just out of sight, so its step is limited.
        sight = self._depth if self.entries.left_out else REACH
        arrivals = np.maximum(column_sums * columns, self.demand * math.exp(-sight))
        rows, shortfalls = masses / row_sums, self.demand - arrivals
        return Scaling(
            offsets=offsets,
            masses=masses,
            rows=rows,
            row_sums=row_sums,
            columns=columns,
            arrivals=arrivals,
            shortfalls=shortfalls,
            error=float(np.abs(shortfalls).sum()),
            missing=self.entries.left_out * float(rows.sum()) * float(columns.sum()),
            objective=float(self.demand @ offsets) - level,
        )

    def potentials(self, plan: Scaling) -> Array:
        """Return the target's potentials in this plan."""
        return self._absorbed + self.eps * plan.offsets

    def value(self, plan: Scaling) -> float:
        """Return the semi-dual in a form that compares between builds, up to `rounding`."""
        return plan.objective - self.supply.absorbed_level

    @property
    def rounding(self) -> float:
        size = ROW_TOP + np.abs(self.entries.tops).mean() / self.eps
        return float(np.finfo(self.gains.dtype).eps * size)

    def gained(self, plan: Scaling, sent: Array, received: Array) -> float:
        """Return the gain of a plan with these marginals, read back from the entries."""
        entries, gains = self.entries, self.gains
        if self.eps > gains.spread + gains.gap and isinstance(entries, DenseEntries):
            # So flat a kernel has lost the gains to rounding.
            return float(
                plan.rows @ entries.weighted(plan.columns, lambda rows, _: gains.block(rows))
            )
        total = self.eps * plan.rows @ entries.logged(plan.columns) + self._topmost(sent, received)
        if largest := np.abs(self._tolls).max():
            by_class = entries.row_sums((self._tolls / largest * plan.columns).T)
            total += largest * plan.rows @ by_class[np.arange(len(sent)), self._classes]
        return float(total)

    def most_gained(self, sent: Array, received: Array) -> float:
        """Bound the gain of any plan with these marginals, without a pass over the entries."""
        return self._topmost(sent, received) + float(received @ self._tolls.max(axis=0))

    def _topmost(self, sent: Array, received: Array) -> float:
        """Return the gain less the tolls, if every entry were its row's largest."""
        return float(sent @ self.entries.tops - received @ self._absorbed)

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
