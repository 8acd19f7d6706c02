"""The two forms in which a plan is kept."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.transport.duplicates import Groups
from dacli.numerics.transport.tiles import even_count, map_tiles

_CACHED_ENTRIES = 1 << 17
_PANEL_COLUMNS = 1024


@dataclass(frozen=True)
class ScaledKernel:
    """The plan rows[i] * kernel[i, j] * columns[j]."""

    rows: Array
    kernel: Array
    columns: Array

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def send(self, values: Array) -> Array:
        """Return P' values, in float64 whatever the kernel's type."""
        height, width = self.shape
        weighted = (self.rows[:, None] * values).T

        def send_to(columns: slice) -> Array:
            panel = self.kernel[:, columns]
            total = np.zeros((len(weighted), panel.shape[1]))
            for rows in spans(height, _CACHED_ENTRIES // panel.shape[1]):
                total += weighted[:, rows] @ panel[rows].astype(np.float64, copy=False)
            return total

        panels = even_count(width, _PANEL_COLUMNS)
        return (np.hstack(thread_map(send_to, spans(width, -(-width // panels)))) * self.columns).T

    def dense(self) -> Array:
        plan = self.rows[:, None] * self.kernel
        plan *= self.columns
        return plan

    def marginals(self) -> tuple[Array, Array]:
        """Return the plan's row sums and column sums."""
        columns = self.columns.astype(np.float64)
        sums = np.concatenate(map_tiles(lambda rows: self.kernel[rows] @ columns, self.shape))
        return self.rows * sums, self.send(np.ones((len(sums), 1)))[:, 0]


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


def _sums(groups: Array, values: Array) -> Array:
    totals = np.zeros((groups.max() + 1, values.shape[1]))
    np.add.at(totals, groups, values)
    return totals
