"""Solve the exact problem on a few arcs per point, adding arcs until no other one could help.

A solve of the first quarter of the rows and columns gives the first potentials. Mass that the arcs
at hand cannot carry is stranded: it passes through the root, at a toll. No potential can rise by
more than the toll in one round, so the arcs that the potentials ranked first stay the useful ones.

A large problem is solved on gains in float32 first, and then polished in float64.

The result is certified: no mass is stranded, and no reduced cost is negative beyond rounding.
"""

import math
from collections.abc import Callable
from functools import reduce

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.core.parallel import thread_stream
from dacli.core.progress import Advance
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.pivoting import choose_pivot
from dacli.numerics.transport.plans import Flows
from dacli.numerics.transport.pricing import best_by_scan, best_in_groups
from dacli.numerics.transport.screen import Screen
from dacli.numerics.transport.simplex import ROUNDING, Arcs, Tree, star
from dacli.numerics.transport.tiles import bands

MOST_SMALL_POINTS = 2000
"""Up to this many rows and columns together, solving takes no longer than loading numba."""

_MOST_ROUGH_FEATURES = 1024
"""Longer inner products are too uncertain in float32 to rule out many arcs."""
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


Search = Callable[[Gains, Array, Array, int], Array]
Found = tuple[Array, Array]
"""The arcs of a search, and their reduced costs."""


def optimal_flows(
    source: Cloud, target: Cloud, supply: Array, demand: Array, advance: Advance
) -> Flows:
    """Return the flows of greatest gain, given positive weights, the demand in whole numbers."""
    small = len(source) + len(target) <= MOST_SMALL_POINTS
    rough = not small and len(source.centre) <= _MOST_ROUGH_FEATURES
    gains = Gains(source, target, np.float32 if rough else np.float64)
    gains.store()
    solver = _Solver(gains, small, advance)
    tree, found = solver.solve(supply, demand)
    if rough:
        screen = Screen.after_scan(*found, tree.potential, gains.shape, solver.offered)
        del gains, solver
        _Solver(Gains(source, target, np.float64), small, advance).polish(tree, screen)
    nodes = np.flatnonzero(tree.flow)
    return Flows(*_ends(tree, nodes, len(supply)), tree.flow[nodes] / tree.flow.sum())


class _Solver:
    def __init__(self, gains: Gains, small: bool, advance: Advance) -> None:
        self.gains, self.small, self.advance = gains, small, advance
        typical_gain = 2 * math.sqrt(np.median(gains.source_norms) * np.median(gains.target_norms))
        self.noise = ROUNDING * (2 * typical_gain + 1000 * ROUNDING * gains.largest)
        self.greatest_toll = 4 * gains.largest or 1.0
        self.offered = _OFFERS_PER_ROW if small or gains.stored else _OFFERS_PER_COSTLY_ROW
        self.pivot = choose_pivot(small)

    def solve(self, supply: Array, demand: Array) -> tuple[Tree, Found]:
        """Return the optimal tree of the first rows and columns, and what was last found."""
        height = len(supply)
        tree = star(_whole_masses(supply, demand))
        u, v = tree.potential[:height], tree.potential[height:-1]
        u[:], v[:] = np.nan, self._first_potentials(supply, demand)
        return tree, self._rounds(tree, height, best_in_groups if self.small else best_by_scan)

    def polish(self, tree: Tree, screen: Screen) -> None:
        """Continue from the optimum of rounded gains."""
        height, root = self.gains.shape[0], len(tree.parent) - 1
        nodes = np.flatnonzero(tree.parent[:root] != root)
        tree.cost[nodes] = -self.gains.at(*_ends(tree, nodes, height))
        no_ends = np.empty(0, np.uint32)
        self.pivot(tree, height, Arcs(no_ends, no_ends, np.empty(0), self.noise, 1), 0)
        self._rounds(tree, height, screen.search, _typical_saving(screen.reduced, self.noise))

    def _rounds(self, tree: Tree, height: int, search: Search, first_toll: float = 0.0) -> Found:
        """Add arcs until the search finds none that helps."""
        root = len(tree.parent) - 1
        u, v = tree.potential[:height], tree.potential[height:root]
        arcs, toll = np.empty(0, np.intp), first_toll
        for _ in range(_MOST_ROUNDS):
            offers = search(self.gains, u, v, self.offered)
            rows, columns, costs = self._ends_and_costs(offers, len(v))
            reduced = costs - u[rows] - v[columns]
            doubts = self.noise + ROUNDING * (np.abs(u[rows]) + np.abs(v[columns]))
            violations = np.count_nonzero(reduced < -doubts)
            stranded = np.flatnonzero((tree.parent == root) & (tree.flow > 0))
            if violations == len(stranded) == 0:
                return offers, reduced

            if not toll:
                toll = first_toll = _typical_saving(reduced, doubts) or self.greatest_toll
            elif len(stranded):
                # With few better arcs to be had, it is the toll that holds the mass back.
                toll = min(toll * (10 if violations < root / 10 else 3), self.greatest_toll)
            else:
                toll = max(toll / 3, first_toll)
            arcs = self._shortlist(np.append(arcs, offers), u, v)
            self._optimise(tree, height, np.append(arcs, _pairs(stranded, height, len(v))), toll)
            self.advance()
        raise _stalled()

    def _first_potentials(self, supply: Array, demand: Array) -> Array:
        """Return the columns'."""
        shape = len(supply), len(demand)
        if max(shape) <= _MOST_UNSAMPLED:
            return np.zeros(len(demand))
        height, width = (n if n <= _MOST_UNSAMPLED else math.ceil(n / 4) for n in shape)
        tree, _ = self.solve(supply[:height], demand[:width])
        u = tree.potential.astype(self.gains.dtype)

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
        block = math.ceil(math.sqrt(len(order)) / 2)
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


def _typical_saving(reduced: Array, doubts: Array | float) -> float:
    dearer = reduced[reduced > 100 * doubts]
    return float(np.median(dearer)) if len(dearer) else 0.0


def _ends(tree: Tree, nodes: Array, height: int) -> tuple[Array, Array]:
    """Return the rows and the columns of the arcs from some nodes to their parents."""
    rows, columns = np.sort([nodes, tree.parent[nodes]], axis=0)
    return rows, columns - height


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
