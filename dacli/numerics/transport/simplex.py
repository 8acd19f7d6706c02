"""The network simplex on a list of arcs, continuing from the tree of the last call.

Nodes are the rows, then the columns, then the root. Every arc leads from a row or the root to a
column or the root. Flows are integers, and the tree is kept strongly feasible (arcs without flow
point to the root), so degenerate pivots cannot cycle.

`pivot_to_optimum` is written for both numba, on arrays, and the interpreter, on lists.
"""

from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array

NO_NODE = -1
ROUNDING = 2.0**-50
"""The share of its two potentials by which a reduced cost can be wrong."""


class Tree(NamedTuple):
    """A spanning tree; `flow` and `cost` are those of the arc between a node and its parent."""

    parent: Any
    first_child: Any
    next_sibling: Any
    previous_sibling: Any
    depth: Any
    flow: Any
    cost: Any
    potential: Any
    residue: Any
    """What rounding left out of the potential. Without it, the large potential of one outlier
    would blur all those below it."""


def star(masses: Array) -> Tree:
    """Return the tree in which all mass passes through the root."""
    root = len(masses)
    nodes = np.arange(root + 1)
    return Tree(
        parent=np.where(nodes < root, root, NO_NODE),
        first_child=np.where(nodes < root, NO_NODE, 0),
        next_sibling=np.where(nodes < root - 1, nodes + 1, NO_NODE),
        previous_sibling=nodes - 1,
        depth=np.where(nodes < root, 1, 0),
        flow=np.append(masses, 0),
        cost=np.zeros(root + 1),
        potential=np.zeros(root + 1),
        residue=np.zeros(root + 1),
    )


class Arcs(NamedTuple):
    """The arcs that may enter the tree."""

    tails: Any
    heads: Any
    costs: Any
    noise: float
    """Differences of cost up to this size count as ties."""
    block: int
    """How many to search at a time."""


def pivot_to_optimum(tree: Tree, row_count: int, arcs: Arcs, most_pivots: int) -> int:
    """Work out the potentials afresh, then pivot while an arc is surely cheaper; say how often."""
    parent, first_child, next_sibling, previous_sibling, depth, flow, cost, potential, residue = (
        tree
    )
    tails, heads, costs, noise, block = arcs

    def update_subtree(top: int) -> None:
        node = top
        while True:
            above = parent[node]
            depth[node] = depth[above] + 1
            # cost - potential[above], with Knuth's two-sum to recover what rounding loses.
            whole, taken = cost[node], potential[above]
            rough = whole - taken
            felt = whole - rough
            lost = (whole - (rough + felt)) + (felt - taken) - residue[above]
            potential[node] = rounded = rough + lost
            residue[node] = lost - (rounded - rough)
            if first_child[node] != NO_NODE:
                node = first_child[node]
                continue
            while node != top and next_sibling[node] == NO_NODE:
                node = parent[node]
            if node == top:
                return
            node = next_sibling[node]

    def hang(node: int, above: int) -> None:
        before, after = previous_sibling[node], next_sibling[node]
        if before == NO_NODE:
            first_child[parent[node]] = after
        else:
            next_sibling[before] = after
        if after != NO_NODE:
            previous_sibling[after] = before
        after = first_child[above]
        if after != NO_NODE:
            previous_sibling[after] = node
        parent[node], previous_sibling[node], next_sibling[node] = above, NO_NODE, after
        first_child[above] = node

    def entering_arc(start: int) -> tuple[int, int]:
        """Return the best arc of the first block that has one, and where to look next."""
        best, lowest, seen = -1, 0.0, 0
        while best < 0 and seen < len(costs):
            stop = min(start + block, len(costs))
            for arc in range(start, stop):
                u, v = potential[tails[arc]], potential[heads[arc]]
                reduced = costs[arc] - u - v
                if reduced < lowest and reduced < -(noise + ROUNDING * (abs(u) + abs(v))):
                    best, lowest = arc, reduced
            seen += stop - start
            start = stop % len(costs)
        return best, start

    def leaving_arc(tail: int, head: int) -> tuple[int, int, bool]:
        """Return the cycle's top, the node under its last blocking arc, and whether that node
        is on the head's side."""
        tail_block = head_block = NO_NODE
        while tail != head:
            if depth[tail] >= depth[head]:
                if tail < row_count and (tail_block == NO_NODE or flow[tail] < flow[tail_block]):
                    tail_block = tail
                tail = parent[tail]
            else:
                if head >= row_count and (head_block == NO_NODE or flow[head] <= flow[head_block]):
                    head_block = head
                head = parent[head]
        if tail_block == NO_NODE or (
            head_block != NO_NODE and flow[head_block] <= flow[tail_block]
        ):
            return tail, head_block, True
        return tail, tail_block, False

    def push_up(node: int, top: int, amount: int) -> None:
        while node != top:
            flow[node] += amount if node < row_count else -amount
            node = parent[node]

    child = first_child[len(parent) - 1]
    while child != NO_NODE:
        update_subtree(child)
        child = next_sibling[child]

    start = 0
    for pivots in range(most_pivots):
        arc, start = entering_arc(start)
        if arc < 0:
            return pivots
        tail, head = int(tails[arc]), int(heads[arc])
        top, last, on_head_side = leaving_arc(tail, head)
        amount = flow[last]
        if amount > 0:
            push_up(head, top, amount)
            push_up(tail, top, -amount)
        # The part that was cut off now hangs from the new arc, so its old stem turns over.
        first, above = (head, tail) if on_head_side else (tail, head)
        node, arc_cost = first, costs[arc]
        while above != last:
            old_parent = parent[node]
            flow[node], amount = amount, flow[node]
            cost[node], arc_cost = arc_cost, cost[node]
            hang(node, above)
            node, above = old_parent, node
        update_subtree(first)
    return most_pivots
