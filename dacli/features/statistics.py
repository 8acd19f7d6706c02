"""Column statistics of rows that are read in chunks."""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows

_SAMPLE_VALUES = 1 << 23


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
    sample = rows.take(np.arange(0, len(rows), step)).dense()
    outer = -(-len(sample) // 200) if len(sample) >= 20 else 0
    ordered = np.sort(sample, axis=0)
    return Rows.of(np.clip(ordered, ordered[outer], ordered[-1 - outer]))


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
