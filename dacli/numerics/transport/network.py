"""Solve the exact problem on a few arcs per point, adding arcs until no other one could help.

A solve of the first quarter of the rows and columns gives the first potentials. Mass that the arcs
at hand cannot carry is stranded: it passes through the root, at a toll. No potential can rise by
more than the toll in one round, so the arcs that the potentials ranked first stay the useful ones.

The result is certified: no mass is stranded, and no reduced cost is negative beyond rounding.
"""

import math
from dataclasses import dataclass
from functools import reduce

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.core.parallel import thread_stream
from dacli.core.progress import Advance
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.pivoting import Pivot, choose_pivot
from dacli.numerics.transport.plans import Flows
from dacli.numerics.transport.pricing import best_by_scan, best_in_groups
from dacli.numerics.transport.simplex import ROUNDING, Arcs, Tree, star
from dacli.numerics.transport.tiles import bands

MOST_SMALL_POINTS = 2000
"""Up to this many rows and columns together, solving takes no longer than loading numba."""

_MOST_UNSAMPLED = 32
_ARCS_PER_POINT = 12
_OFFERS_PER_ROW = 8
_OFFERS_PER_COSTLY_ROW = 16
"""Where every search multiplies the gains out again."""
_MOST_ROUNDS = 500
_MOST_PIVOTS_PER_POINT = 2000
_PIVOTS_PER_CALL = 20_000
"""Compiled code cannot be interrupted, so it returns now and then."""
_SHUFFLING_PRIME = 2_147_483_647


def optimal_flows(gains: Gains, supply: Array, demand: Array, advance: Advance) -> Flows:
    """Return the flows of greatest gain, given positive weights, the demand in whole numbers."""
    small = sum(gains.shape) <= MOST_SMALL_POINTS
    typical_gain = 2 * math.sqrt(np.median(gains.source_norms) * np.median(gains.target_norms))
    solver = _Solver(
        gains=gains,
        noise=ROUNDING * (2 * typical_gain + 1000 * ROUNDING * gains.largest),
        greatest_toll=4 * gains.largest or 1.0,
        small=small,
        pivot=choose_pivot(small),
        advance=advance,
    )
    tree = solver.solve(supply, demand)
    nodes = np.flatnonzero(tree.flow)
    rows, columns = np.sort([nodes, tree.parent[nodes]], axis=0)
    return Flows(rows, columns - len(supply), tree.flow[nodes] / tree.flow.sum())


@dataclass(frozen=True, kw_only=True)
class _Solver:
    gains: Gains
    noise: float
    greatest_toll: float
    small: bool
    pivot: Pivot
    advance: Advance

    def solve(self, supply: Array, demand: Array) -> Tree:
        """Return the optimal tree of the first rows and columns."""
        height, width = len(supply), len(demand)
        root = height + width
        tree = star(_whole_masses(supply, demand))
        u, v = tree.potential[:height], tree.potential[height:root]
        u[:], v[:] = np.nan, self._first_potentials(supply, demand)
        arcs = np.empty(0, np.intp)
        search = best_in_groups if self.small else best_by_scan
        offered = _OFFERS_PER_ROW if self.small or self.gains.stored else _OFFERS_PER_COSTLY_ROW
        toll = first_toll = 0.0
        for _ in range(_MOST_ROUNDS):
            offers = search(self.gains, u, v, offered)
            rows, columns, costs = self._ends_and_costs(offers, width)
            reduced = costs - u[rows] - v[columns]
            doubts = self.noise + ROUNDING * (np.abs(u[rows]) + np.abs(v[columns]))
            violations = np.count_nonzero(reduced < -doubts)
            stranded = np.flatnonzero((tree.parent == root) & (tree.flow > 0))
            if violations == len(stranded) == 0:
                return tree

            if not toll:
                dearer = reduced[reduced > 100 * doubts]
                toll = first_toll = float(np.median(dearer)) if len(dearer) else self.greatest_toll
            elif len(stranded):
                # With few better arcs to be had, it is the toll that holds the mass back.
                toll = min(toll * (10 if violations < root / 10 else 3), self.greatest_toll)
            else:
                toll = max(toll / 3, first_toll)
            arcs = self._shortlist(np.append(arcs, offers), u, v)
            self._optimise(tree, height, np.append(arcs, _pairs(stranded, height, width)), toll)
            self.advance()
        raise _stalled()

    def _first_potentials(self, supply: Array, demand: Array) -> Array:
        """Return the columns'."""
        shape = len(supply), len(demand)
        if max(shape) <= _MOST_UNSAMPLED:
            return np.zeros(len(demand))
        height, width = (n if n <= _MOST_UNSAMPLED else math.ceil(n / 4) for n in shape)
        u = self.solve(supply[:height], demand[:width]).potential

        def tops(rows: slice) -> Array:
            return (self.gains.block(rows, slice(shape[1])) + u[rows, None]).max(axis=0)

        return -reduce(np.maximum, thread_stream(tops, bands((height, 2 * shape[1]))))

    def _ends_and_costs(self, arcs: Array, width: int) -> tuple[Array, Array, Array]:
        rows, columns = np.divmod(arcs, width)
        return rows, columns, -self.gains.at(rows, columns)

    def _shortlist(self, arcs: Array, u: Array, v: Array) -> Array:
        """Drop repeated arcs and, if there are many, those of greatest reduced cost."""
        arcs = np.sort(arcs)
        arcs = arcs[np.diff(arcs, prepend=-1) > 0]
        most = _ARCS_PER_POINT * (len(u) + len(v))
        if len(arcs) <= most:
            return arcs
        rows, columns, costs = self._ends_and_costs(arcs, len(v))
        reduced = costs - u[rows] - v[columns]
        return arcs[reduced <= max(np.partition(reduced, most)[most], 0)]

    def _optimise(self, tree: Tree, height: int, arcs: Array, toll: float) -> None:
        """Pivot to the optimum on `arcs` and the root's arcs."""
        root = len(tree.parent) - 1
        nodes = np.arange(root)
        root_costs = tree.potential[:root] + toll
        np.copyto(tree.cost[:root], root_costs, where=tree.parent[:root] == root)
        rows, columns, costs = self._ends_and_costs(arcs, root - height)
        tails = np.append(rows, np.where(nodes < height, nodes, root)).astype(np.uint32)
        heads = np.append(height + columns, np.where(nodes < height, root, nodes)).astype(np.uint32)
        # Each block of the list should be a sample of the whole network.
        order = np.arange(len(tails)) * _SHUFFLING_PRIME % len(tails)
        costs = np.append(costs, root_costs)
        block = math.ceil((0.5 if self.small else 2) * math.sqrt(len(order)))
        network = Arcs(tails[order], heads[order], costs[order], self.noise, block)
        self._pivot_to_the_end(tree, height, network)

        # A high toll moves all rows up and all columns down, which hides small savings.
        drift = np.median(tree.potential[height:root])
        tops = np.flatnonzero(tree.parent == root)
        tree.cost[tops] += np.where(tops < height, drift, -drift)
        network.costs[network.heads == root] += drift
        network.costs[network.tails == root] -= drift
        self._pivot_to_the_end(tree, height, network)

    def _pivot_to_the_end(self, tree: Tree, height: int, network: Arcs) -> None:
        for _ in range(0, _MOST_PIVOTS_PER_POINT * len(tree.parent), _PIVOTS_PER_CALL):
            if self.pivot(tree, height, network, _PIVOTS_PER_CALL) < _PIVOTS_PER_CALL:
                return
        raise _stalled()


def _whole_masses(supply: Array, demand: Array) -> Array:
    """Return the masses of the rows, then the columns, as integers with the same total."""
    total = int(demand.sum())
    if np.array_equal(supply, supply.round()):
        sent = supply.astype(np.int64) * total
    else:
        sent = np.ceil(supply / supply.sum() * 2.0**61).astype(np.int64).clip(min=1)
        sent[sent.argmax()] -= sent.sum() % total
    return np.append(sent, demand.astype(np.int64) * (sent.sum() // total))


def _pairs(nodes: Array, height: int, width: int) -> Array:
    """Return arcs from the rows among `nodes` to the columns among them, touching each."""
    rows, columns = nodes[nodes < height], nodes[nodes >= height] - height
    count = max(len(rows), len(columns))
    return np.resize(rows, count) * width + np.resize(columns, count)


def _stalled() -> SolverError:
    return SolverError("exact transport did not reach its optimum; use a small reg above 0")
