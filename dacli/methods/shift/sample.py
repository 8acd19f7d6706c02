"""The rows on which the tests are run: enough of them, on one scale, and no copies."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.statistics import mean_and_deviation, winsorized
from dacli.numerics.fingerprints import row_fingerprints
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.sketch import sketched

FARTHEST = 5.0
"""In deviations."""

_MOST_COLUMNS = 1024
_ROWS, _VALUES = (3000, 10_000), 1 << 20
_COPY_EXCESS = 10
_FEWEST_DISTINCT = 20


@dataclass(frozen=True)
class Sample:
    """The source's rows, then the target's."""

    x: Array
    """Standardised together, float32."""
    y: Array
    """The classes of the source's rows. Each occurs."""
    copies: Array
    """How many rows each stands for. They weigh as many, and are the evidence of one."""

    @staticmethod
    def of(source: Labeled, target: Rows, seed: int) -> "Sample":
        source, chosen = thinned(source, len(target))
        x = reduced(Rows.stack([source.rows, target.take(chosen)]), seed)
        return Sample.without_copies(x, source.y)

    @staticmethod
    def without_copies(x: Array, y: Array) -> "Sample":
        kind = np.unique(row_fingerprints(x), return_inverse=True)[1]
        if not _are_copies(kind, len(y)):
            return Sample(x, y, np.ones(len(x)))
        record = groups(len(x), y) * len(x) + kind
        _, first, copies = np.unique(record, return_index=True, return_counts=True)
        order = first.argsort()
        kept = first[order]
        return Sample(x[kept], y[kept[kept < len(y)]], copies[order].astype(float))


def groups(count: int, y: Array) -> Array:
    """Return each source row's class and, for the target's rows, one number more."""
    return np.concatenate([y, np.full(count - len(y), y.max() + 1)])


def thinned(source: Labeled, target_count: int) -> tuple[Labeled, Array]:
    """Return as much of the source as a test needs, and the numbers of as many target rows."""
    count = int(np.clip(_VALUES // source.rows.width, *_ROWS))
    chosen = evenly_spaced(np.arange(target_count), count)
    return source.take(source.thinned(count, least=1)), chosen


def reduced(rows: Rows, seed: int, farthest: float = FARTHEST) -> Array:
    """Return the rows standardised, in float32 and at most 1,024 columns."""
    if rows.width > _MOST_COLUMNS:
        # A picture's features share one scale. A table's widest column would drown the rest.
        rows = standardized(rows, farthest) if len(rows.shape) == 1 else rows
        rows = Rows.of(sketched(rows, _MOST_COLUMNS, seed))
    return standardized(Rows.of(rows.dense()), farthest).apply(lambda x: x.astype(np.float32))


def standardized(rows: Rows, farthest: float = FARTHEST) -> Rows:
    """Scale each column by its bulk, and pull in far values, so that no single row decides."""
    mean, deviation = mean_and_deviation(winsorized(rows))
    if not deviation.all():  # Columns that rarely leave one value have no bulk.
        deviation = np.where(deviation > 0, deviation, mean_and_deviation(rows)[1])
    scale = np.divide(1, deviation, out=np.zeros_like(mean), where=deviation > 0)
    return rows.map(lambda x: ((x - mean) * scale).clip(-farthest, farthest))


def _are_copies(kind: Array, source_count: int) -> bool:
    """Tell repeated records from rows that are equal because the features take few values.

    The latter are about as often equal across the domains as within one.
    """
    source, target = (
        np.bincount(part, minlength=kind.max() + 1) for part in np.split(kind, [source_count])
    )
    within = sum(each @ (each - 1) / max(each.sum() ** 2, 1) for each in (source, target)) / 2
    across = source @ target / (source.sum() * target.sum())
    many = len(source) >= max(_FEWEST_DISTINCT, len(kind) / _COPY_EXCESS)
    return bool(many and within > _COPY_EXCESS * across)
