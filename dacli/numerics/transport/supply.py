"""How much mass each source row sends: a fixed amount, or one that yields to its costs."""

import math
from typing import NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.dense import ROW_TOP, DenseEntries
from dacli.numerics.transport.sparse import SparseEntries
from dacli.numerics.transport.terms import Relaxation

_LARGEST_TOTAL = 100.0
"""Of the masses within a sweep; float32 has no room for much more, or much less than 1 / this."""


class Departures(NamedTuple):
    """The rows' best answer to some scalings of the columns."""

    masses: Array
    row_sums: Array
    """Of kernel[i, j] * columns[j]."""
    column_sums: Array
    """Of masses[i] / row_sums[i] * kernel[i, j]."""
    level: float
    """The rows' term of the semi-dual."""


class FixedSupply:
    softness = 0.0

    def __init__(self, entries: DenseEntries | SparseEntries, shares: Array, eps: float) -> None:
        self._entries, self._shares, self._eps = entries, shares, eps

    @property
    def absorbed_level(self) -> float:
        """What scaling the kernel's rows took out of every level."""
        return float(self._shares @ self._entries.tops) / self._eps

    def depart(self, columns: Array) -> Departures:
        row_sums, column_sums = self._entries.sweep(columns, self._shares, np.divide)
        level = float(self._shares @ np.log(row_sums))
        return Departures(self._shares, row_sums, column_sums, level)


class RelaxedSupply:
    """Masses in proportion to share * (the row's sum in the unscaled kernel) ^ softness.

    They add up to one, because the columns still get their whole demand. The relaxation is in
    the units of the gains, and its row costs include those of the squared distances.
    """

    def __init__(
        self,
        entries: DenseEntries | SparseEntries,
        shares: Array,
        relaxation: Relaxation,
        eps: float,
    ) -> None:
        self._entries = entries
        self.softness = eps / (eps + relaxation.weight)
        appeal = (entries.tops - relaxation.row_costs) / (eps + relaxation.weight)
        self._shares = shares * np.exp(appeal - appeal.max())
        self.absorbed_level = (appeal.max() + math.log(self._shares.sum())) / self.softness
        self._shares /= self._shares.sum()
        self._total: float | None = None

    def depart(self, columns: Array) -> Departures:
        # One sweep has to use the masses before it knows their total, so it takes the last one,
        # or at first that of the rows' largest entries alone.
        while True:
            assumed = self._total or (math.exp(ROW_TOP) * float(columns[0])) ** self.softness
            row_sums, column_sums = self._entries.sweep(columns, self._shares / assumed, self._rows)
            masses = self._shares * row_sums**self.softness
            self._total = float(masses.sum())
            if not abs(math.log(self._total / assumed)) > math.log(_LARGEST_TOTAL):
                break
        column_sums *= assumed / self._total
        return Departures(masses / self._total, row_sums, column_sums, self._level(row_sums))

    def _rows(self, shares: Array, row_sums: Array) -> Array:
        masses = shares * row_sums.astype(np.float64) ** self.softness
        return np.minimum(masses, _LARGEST_TOTAL) / row_sums

    def _level(self, row_sums: Array) -> float:
        """Return log(total) / softness, in a form that keeps its digits as softness vanishes."""
        logs = np.log(row_sums)
        mean = float(self._shares @ logs)
        excess = self._shares @ np.expm1(self.softness * (logs - mean))
        return mean + math.log1p(excess) / self.softness
