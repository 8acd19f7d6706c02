"""The network simplex on a list of arcs, continuing from the tree of the last call.

Nodes are the rows, then the columns, then the root. Every arc leads from a row or the root to a
column or the root. Flows are integers, and the tree is kept strongly feasible (arcs without flow
point to the root), so degenerate pivots cannot cycle.

`pivot_to_optimum` is written for both numba, on arrays, and the interpreter, on lists.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array

NO_NODE = 2**32 - 1
ROUNDING = 2.0**-50
"""The share of its two potentials by which a reduced cost can be wrong."""
_ARCS_PER_MOVED_NODE = 4
"""The larger the subtrees that pivots move, the longer a search for a good pivot pays."""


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
    queue: Any
    """Room for the nodes of a subtree."""


def star(masses: Array) -> Tree:
    """Return the tree in which all mass passes through the root."""
    root = len(masses)
    nodes = np.arange(root + 1)
    # Unsigned, so that compiled code need not look out for negative indices.
    links = partial(np.array, dtype=np.uint32)
    return Tree(
        parent=links(np.where(nodes < root, root, NO_NODE)),
        first_child=links(np.where(nodes < root, NO_NODE, 0)),
        next_sibling=links(np.where(nodes < root - 1, nodes + 1, NO_NODE)),
        previous_sibling=links(np.where(nodes > 0, nodes - 1, NO_NODE)),
        depth=links(nodes < root),
        flow=np.append(masses, 0),
        cost=np.zeros(root + 1),
        potential=np.zeros(root + 1),
        residue=np.zeros(root + 1),
        queue=links(np.zeros(root + 2)),
    )


class Arcs(NamedTuple):
    """The arcs that may enter the tree."""

    tails: Any
    heads: Any
    costs: Any
    noise: float
    """Differences of cost up to this size count as ties."""
    least_block: int
    """How many to search at a time, at least."""


def pivot_to_optimum(tree: Tree, row_count: int, arcs: Arcs, most_pivots: int) -> int:
    """Work out the potentials afresh, then pivot while an arc is surely cheaper; say how often."""
    parent, first_child, next_sibling, previous_sibling = tree[:4]
    depth, flow, cost, potential, residue, queue = tree[4:]
    tails, heads, costs, noise, least_block = arcs

    def update_subtree(top: int) -> int:
        """Return its size."""
        queue[0], done, queued = top, 0, 1
        while done < queued:
            node = queue[done]
            above = parent[node]
            depth[node] = depth[above] + 1
            # cost - potential[above], with Knuth's two-sum to recover what rounding loses.
            whole, taken = cost[node], potential[above]
            rough = whole - taken
            felt = whole - rough
            lost = (whole - (rough + felt)) + (felt - taken) - residue[above]
            potential[node] = rounded = rough + lost
            residue[node] = lost - (rounded - rough)
            # Counting in place of branching, which no processor could predict.
            queue[queued] = below = first_child[node]
            queued += below != NO_NODE
            queue[queued] = sibling = next_sibling[node]
            queued += (sibling != NO_NODE) & (done > 0)
            done += 1
        return done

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

    def entering_arc(start: int, block: int) -> tuple[int, int]:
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
                    if flow[tail] == 0:
                        return NO_NODE, tail, False  # Nothing will be pushed, so no top is needed.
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

    start, usual_size = 0, 0.0
    for pivots in range(most_pivots):
        arc, start = entering_arc(start, least_block + int(_ARCS_PER_MOVED_NODE * usual_size))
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
        usual_size += (update_subtree(first) - usual_size) / 32
    return most_pivots
