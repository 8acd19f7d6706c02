"""The forms in which a plan is kept."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.numerics.transport.dense import DenseEntries
from dacli.numerics.transport.duplicates import Groups
from dacli.numerics.transport.sparse import SparseEntries


@dataclass(frozen=True)
class ScaledKernel:
    """The plan rows[i] * kernel[i, j] * columns[j]."""

    rows: Array
    kernel: DenseEntries | SparseEntries
    columns: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def send(self, values: Array) -> Array:
        """Return P' values."""
        return self.columns[:, None] * self.kernel.column_sums(self.rows[:, None] * values)

    def fetch(self, values: Array) -> Array:
        """Return P values."""
        return self.rows[:, None] * self.kernel.row_sums(self.columns[:, None] * values)

    def dense(self) -> Array:
        plan = self.kernel.to_array()
        plan *= self.rows[:, None]
        plan *= self.columns
        return plan

    def marginals(self) -> tuple[Array, Array]:
        """Return the plan's row sums and column sums."""
        columns = self.columns.astype(np.float64)
        row_sums, column_sums = self.kernel.sweep(columns, self.rows, lambda rows, _: rows)
        return self.rows * row_sums, columns * column_sums


@dataclass(frozen=True)
class Flows:
    """The arcs that carry mass, and their shares of all mass."""

    rows: Array
    columns: Array
    shares: Array


@dataclass(frozen=True)
class GroupedFlows:
    """Flows between groups of equal points, shared among their rows by weight."""

    senders: Groups
    flows: Flows
    receivers: Groups

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.senders.shares), len(self.receivers.shares)

    def send(self, values: Array) -> Array:
        """Return P' values."""
        senders, flows, receivers = self.senders, self.flows, self.receivers
        means = _sums(senders.membership, senders.shares[:, None] * values)
        arrivals = _sums(flows.columns, flows.shares[:, None] * means[flows.rows])
        return receivers.shares[:, None] * arrivals[receivers.membership]

    def fetch(self, values: Array) -> Array:
        """Return P values."""
        backwards = Flows(self.flows.columns, self.flows.rows, self.flows.shares)
        return GroupedFlows(self.receivers, backwards, self.senders).send(values)

    def dense(self) -> Array:
        senders, flows, receivers = self.senders, self.flows, self.receivers
        between = np.zeros((len(senders.leaders), len(receivers.leaders)))
        between[flows.rows, flows.columns] = flows.shares
        plan = between[np.ix_(senders.membership, receivers.membership)]
        plan *= senders.shares[:, None]
        plan *= receivers.shares
        return plan

    def marginals(self) -> tuple[Array, Array]:
        """Return the plan's row sums and column sums."""
        senders, flows, receivers = self.senders, self.flows, self.receivers
        return (
            senders.shares * np.bincount(flows.rows, flows.shares)[senders.membership],
            receivers.shares * np.bincount(flows.columns, flows.shares)[receivers.membership],
        )


@dataclass(frozen=True)
class Block:
    """A plan between some rows and some columns, and its share of all mass."""

    rows: Array
    columns: Array
    share: float
    plan: "Plan"


@dataclass(frozen=True)
class BlockPlan:
    shape: tuple[int, int]
    blocks: list[Block]

    def send(self, values: Array) -> Array:
        """Return P' values."""
        sums = np.zeros((self.shape[1], values.shape[1]))
        for block in self.blocks:
            sums[block.columns] += block.share * block.plan.send(values[block.rows])
        return sums

    def fetch(self, values: Array) -> Array:
        """Return P values."""
        sums = np.zeros((self.shape[0], values.shape[1]))
        for block in self.blocks:
            sums[block.rows] += block.share * block.plan.fetch(values[block.columns])
        return sums

    def dense(self) -> Array:
        plan = np.zeros(self.shape)
        for block in self.blocks:
            plan[np.ix_(block.rows, block.columns)] += block.share * block.plan.dense()
        return plan


Plan = ScaledKernel | GroupedFlows | BlockPlan


def _sums(groups: Array, values: Array) -> Array:
    totals = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(totals, groups, values)
    return totals


def marginal_error(sent: Array, received: Array, supply: Array, tol: float) -> float:
    """Return the L1 error of a finished plan's row and column sums, which must meet `tol`."""
    error = float(np.abs(sent - supply).sum() + np.abs(received - 1 / len(received)).sum())
    if not error <= tol:
        raise SolverError(f"rounding alone misses the marginals by {error:.1e}; raise tol above it")
    return error
