"""The exact problem, reg = 0."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.core.progress import progress
from dacli.numerics.transport.blur import cost_scale
from dacli.numerics.transport.cloud import Cloud, common_unit
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.duplicates import group_equal_rows
from dacli.numerics.transport.gains import Gains, require_room
from dacli.numerics.transport.network import optimal_flows
from dacli.numerics.transport.ordering import even_order
from dacli.numerics.transport.plans import Flows, GroupedFlows, marginal_error
from dacli.numerics.transport.terms import Tolls
from dacli.numerics.transport.tiles import map_tiles


@dataclass(frozen=True)
class ExactSolver:
    source: Cloud
    target: Cloud
    supply: Array
    tol: float

    @cached_property
    def _scale(self) -> float:
        return cost_scale(Gains(self.source, self.target, np.float32))

    def solve(self, tolls: Tolls | None = None) -> Coupling:
        source, target = self.source, self.target
        width = len(source.centre)
        if tolls:
            # As features, the tolls also keep equal points of different classes apart.
            size = common_unit(source, target) * math.sqrt(self._scale)
            members = np.equal.outer(tolls.classes, np.arange(len(tolls.amounts)))
            source = _widened(source, size * members)
            target = _widened(target, -size / 2 * tolls.amounts.T)
        return _solve(source, target, self.supply, self.tol, width)


def _widened(cloud: Cloud, features: Array) -> Cloud:
    return Cloud.around_mean(np.hstack([cloud.points, features]), "tolls")


def _solve(source: Cloud, target: Cloud, supply: Array, tol: float, width: int) -> Coupling:
    """Only the first `width` features count for the distance."""
    require_room((len(source), len(target)))
    senders = group_equal_rows(source.points, supply / supply.max())
    receivers = group_equal_rows(target.points, np.ones(len(target)))
    source, target = source.around_median(senders.leaders), target.around_median(receivers.leaders)
    senders = senders.reordered(even_order(source, target))
    receivers = receivers.reordered(even_order(target, source))
    source, target = replace(source, rows=senders.leaders), replace(target, rows=receivers.leaders)
    with progress("exact optimal transport") as advance:
        flows = optimal_flows(source, target, senders.weights, receivers.weights, advance)
    plan = GroupedFlows(senders, flows, receivers)
    error = marginal_error(*plan.marginals(), supply, tol)
    distance = _distance(source, target, flows, width)
    return Coupling(lambda: distance, error, 0.0, supply, plan)


def _distance(source: Cloud, target: Cloud, flows: Flows, width: int) -> float:
    """Measure the moves themselves, since the gains would lose a short one to cancellation."""

    def lengths(arcs: slice) -> float:
        starts = source.points[source.rows[flows.rows[arcs]], :width]
        ends = target.points[target.rows[flows.columns[arcs]], :width]
        moves = np.subtract(ends, starts, dtype=np.float64)
        longest = max(moves.max(), -moves.min()) or 1.0
        moves /= longest
        return longest * math.sqrt(flows.shares[arcs] @ np.vecdot(moves, moves))

    return math.hypot(*map_tiles(lengths, (len(flows.shares), width)))
