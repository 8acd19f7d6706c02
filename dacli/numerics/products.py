"""Large matrix products, spread over threads in tiles that depend on the shapes alone."""

from collections.abc import Callable

import numpy as np

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_stream

_TILE = 2048


def row_gram(x: Array, center: Array) -> Array:
    """Return (x - center)(x - center)', (n, n), without a centred copy of x."""
    return _gram(lambda span: x[:, span] - center[span], *x.shape)


def column_gram(x: Array, center: Array) -> Array:
    """Return (x - center)'(x - center), (d, d), without a centred copy of x."""
    return _gram(lambda span: (x[span] - center).T, *x.shape[::-1])


def _gram(tile_at: Callable[[slice], Array], side: int, depth: int) -> Array:
    # Room for the tiles' products in flight, and for the eigensolver that takes the result.
    require_memory(
        48 * side**2, f"a {side:,} x {side:,} matrix", "use fewer samples or fewer features"
    )

    def square(span: slice) -> Array:
        tile = tile_at(span)
        return tile @ tile.T

    total = np.zeros((side, side))
    for part in thread_stream(square, spans(depth, _TILE), "Products"):
        total += part
    return total
