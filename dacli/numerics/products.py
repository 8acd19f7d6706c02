"""Large matrix products, spread over threads in tiles that depend on the shapes alone."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.parallel import Item, Result, spans, thread_map, thread_stream

_TILE = 2048
_SMALL_PRODUCT = 10**6
"""Up to so many multiplications OpenBLAS does not copy the factors, which halves the time."""
_FEWEST_ROWS = 32
_QUICK_VALUES = 1 << 18
_QUICK_RANGE = 1e15
_SHARED_VALUES = 1 << 23


def row_gram(x: Array, center: Array) -> Array:
    """Return (x - center)(x - center)', (n, n), without a centred copy of x."""
    return _gram(lambda span: x[:, span] - center[span], *x.shape)


def column_gram(x: Array, center: Array, precision: DTypeLike = float) -> Array:
    """Return (x - center)'(x - center), (d, d), without a centred copy of x."""
    return _gram(lambda span: offsets(x[span], center, precision).T, *x.shape[::-1])


def thin_product(x: Array, columns: Array) -> Array:
    """Return x @ columns, for a few columns."""
    columns = np.ascontiguousarray(columns)
    product = np.empty((len(x), columns.shape[1]), np.result_type(x, columns))
    for piece in _small_pieces(len(x), columns.size):
        np.matmul(x[piece], columns, out=product[piece])
    return product


def row_sums(factors: Array, x: Array) -> Array:
    """Return factors @ x, for a few rows of factors."""
    first, *others = _small_pieces(len(x), len(factors) * x.shape[1])
    return sum((factors[:, piece] @ x[piece] for piece in others), factors[:, first] @ x[first])


def offsets(x: Array, center: Array, precision: DTypeLike) -> Array:
    """Return x - center, rounded to `precision` only after the subtraction."""
    return np.subtract(x, center, out=np.empty(x.shape, precision))


def quick_precision(x: Array) -> DTypeLike:
    """Return float32, which halves the time of products, if x is large and well within its range.

    A Gram matrix is then right to about 1e-7 of its largest eigenvalue.
    """
    if x.size < _QUICK_VALUES:
        return float
    flat = x.ravel()
    with np.errstate(over="ignore"):
        return np.float32 if 1 / _QUICK_RANGE < flat.dot(flat) < _QUICK_RANGE else float


def side_by_side(
    work: Callable[[Item], Result], items: Sequence[Item], values: int
) -> list[Result]:
    """Give each item a thread or, if they hold many `values`, each in turn all the threads."""
    return thread_map(work, items) if values <= _SHARED_VALUES else list(map(work, items))


def _small_pieces(count: int, work_per_row: int) -> list[slice]:
    size = _SMALL_PRODUCT // max(work_per_row, 1)
    return spans(count, size if size >= _FEWEST_ROWS else count)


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
