"""Run the simplex compiled, or interpreted while that is cheaper than loading numba.

Both ways give the same result, bit for bit.
"""

from collections.abc import Callable

from dacli.numerics.compiled import compiled
from dacli.numerics.transport.simplex import Arcs, Tree, pivot_to_optimum

Pivot = Callable[[Tree, int, Arcs, int], int]

_affordable_pivots = 20_000
"""How many more this process may interpret before numba would have paid for itself."""


def choose_pivot(small: bool) -> Pivot:
    """Return `pivot_to_optimum` for arrays."""
    global _affordable_pivots
    if small and _affordable_pivots > 0:
        return _interpreted
    _affordable_pivots = 0
    return compiled(pivot_to_optimum)


def _interpreted(tree: Tree, row_count: int, arcs: Arcs, most_pivots: int) -> int:
    global _affordable_pivots
    # The interpreter indexes lists several times as fast as arrays.
    lists = Tree(*(part.tolist() for part in tree))
    listed = arcs._replace(
        tails=arcs.tails.tolist(), heads=arcs.heads.tolist(), costs=arcs.costs.tolist()
    )
    pivots = pivot_to_optimum(lists, row_count, listed, most_pivots)
    for part, values in zip(tree, lists, strict=True):
        part[:] = values
    _affordable_pivots -= pivots
    return pivots
