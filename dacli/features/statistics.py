"""Column statistics of rows that are read in chunks."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.core.rows import Rows

_SAMPLE_VALUES = 1 << 23
_SORTED_VALUES = 1 << 16


def mean_and_deviation(*parts: Rows) -> tuple[Array, Array]:
    """Return each column's mean and standard deviation, which is exactly 0 if it is constant."""
    origin = parts[0][:1][0].astype(float)

    def sums(chunk: Array, _: slice) -> Array:
        shifted = chunk - origin
        return np.stack([np.einsum("ij->j", shifted), np.einsum("ij,ij->j", shifted, shifted)])

    chunks = (each for rows in parts for each in rows.stream(sums, "Statistics"))
    mean, square = sum(chunks, np.zeros(1)) / sum(map(len, parts))
    deviation = np.sqrt(np.maximum(square - mean**2, 0))
    # Values that differ by rounding alone are one value.
    deviation[deviation <= np.abs(origin) * np.finfo(origin.dtype).eps * 4] = 0
    return origin + mean, deviation


def winsorized(rows: Rows) -> Rows:
    """Return each column sorted, with its outer half percent at both ends pulled in.

    A large input is represented by evenly spaced rows.
    """
    step = -(-len(rows) // max(200, _SAMPLE_VALUES // rows.width))
    sample = rows.take(np.arange(0, len(rows), step))
    outer = -(-len(sample) // 200) if len(sample) >= 20 else 0
    # Each column lies in one piece, which sorts several times faster.
    columns = np.empty((rows.width, len(sample)), rows.dtype)
    list(sample.stream(lambda chunk, span: np.copyto(columns[:, span], chunk.T), "Features"))
    thread_map(lambda span: columns[span].sort(), spans(rows.width, _SORTED_VALUES // len(sample)))
    ordered = columns.T
    ordered[:outer], ordered[len(ordered) - outer :] = ordered[outer], ordered[-1 - outer]
    return Rows.of(ordered)


def nonzero_shares(rows: Rows) -> Array:
    counts = rows.stream(lambda chunk, _: np.count_nonzero(chunk, axis=0))
    return sum(counts, np.zeros(1)) / len(rows)


def known_means(rows: Rows) -> Array:
    """Return each column's mean over the values that are not missing; NaN if all are."""

    def sums(chunk: Array, _: slice) -> Array:
        total = np.einsum("ij->j", chunk, dtype=float)
        if not np.isnan(total).any():
            return np.stack([total, np.full(len(total), len(chunk))])
        return np.stack([np.nansum(chunk, axis=0, dtype=float), (~np.isnan(chunk)).sum(axis=0)])

    total, count = sum(rows.stream(sums), np.zeros(1))
    return np.divide(total, count, out=np.full(rows.width, np.nan), where=count > 0)
