"""The scales on which `auto` compares source and target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.features.normalize import UnitLength, rarity_damping
from dacli.features.statistics import mean_and_deviation, winsorized

MANY_COLUMNS = 30

_KEPT_BYTES = 1 << 27
_FLOOR = 0.2
"""Of the mean variance. Added to each column's, it keeps rare words and dark pixels small."""
_POOLING = 0.1
_TAIL = 0.05
_FARTHEST = 6.0
"""In deviations."""


@dataclass(frozen=True)
class Scale:
    """Each domain's mean, and the factor for each of its columns: the source's, the target's."""

    means: Array
    factors: Array
    bound: float

    def apply(self, rows: Rows, domain: int) -> Rows:
        mean, factors = (each[domain].astype(rows.dtype) for each in (self.means, self.factors))
        return rows.map(lambda x: ((x - mean) * factors).clip(-self.bound, self.bound))

    @property
    def move(self) -> Array:
        """From the source's mean to the target's."""
        return (self.means[1] - self.means[0]) * self.factors.min(axis=0)


@dataclass(frozen=True)
class Features:
    """Of the source and of the target."""

    rows: Sequence[Rows]
    samples: Sequence[Array]
    """The numbers of the rows that the members learn from."""
    alike: bool
    """Many columns of one kind, such as pixels, counts or a network's, rather than a table's."""
    description: str
    shared: Scale
    """One scale for both domains."""
    own: Scale
    """Each domain's columns in their own deviations."""

    @staticmethod
    def of(domains: Sequence[Rows], samples: Sequence[Array]) -> "Features":
        def sampled(domains: Sequence[Rows]) -> list[Rows]:
            return [rows.take(sample) for rows, sample in zip(domains, samples, strict=True)]

        domains = list(map(_kept, domains, samples))
        if domains[0].width > MANY_COLUMNS:
            # The root gives counts an even noise, and keeps a few large ones from deciding.
            are_counts = all(map(_never_negative, domains))
            rooted = [rows.map(np.sqrt) for rows in domains] if are_counts else domains
            if _effective_columns(sampled(rooted)) > MANY_COLUMNS:
                if are_counts:
                    rooted = list(map(_kept, UnitLength(2).apply_all(rooted), samples))
                words = "square roots, unit rows, " * are_counts + "a z-score per domain"
                return Features(rooted, samples, True, words, *_alike_scales(sampled(rooted)))
        words = "outliers pulled in, a shared z-score and one per domain"
        return Features(domains, samples, False, words, *_table_scales(sampled(domains)))


def _effective_columns(samples: list[Rows]) -> float:
    """Return among how many columns the variance is spread."""
    deviations = _statistics(samples)[1]
    variances = np.square(_divided(deviations, deviations.max())).sum(axis=0)
    return float(_divided(variances.sum() ** 2, np.square(variances).sum()))


def _alike_scales(samples: list[Rows]) -> tuple[Scale, Scale]:
    means, deviations = _statistics(samples)
    variances = deviations**2
    pooled = np.average(variances, axis=0, weights=list(map(len, samples)))
    pooled += 1e-12 * np.square(means).mean()  # Unit rows may be all the same.
    own = (1 - _POOLING) * variances + _POOLING * pooled + _FLOOR * pooled.mean()
    shared = np.full_like(own, pooled.mean())
    return Scale(means, shared**-0.5, np.inf), Scale(means, own**-0.5, np.inf)


def _table_scales(samples: list[Rows]) -> tuple[Scale, Scale]:
    means, deviations = _statistics(list(map(_fenced, samples)))
    deviations *= rarity_damping(samples)
    # A column that is all but constant in one domain, as a missing one is, tells nothing there.
    ratio = _divided(deviations.min(axis=0), deviations.max(axis=0))
    pooled = np.average(deviations**2, axis=0, weights=list(map(len, samples)))
    own = (1 - _POOLING) * deviations**2 + _POOLING * pooled
    shared = np.tile(_divided(np.minimum(2 * ratio, 1) ** 2, pooled**0.5), (2, 1))
    return (
        Scale(means, shared, _FARTHEST),
        Scale(means, _divided(np.minimum(4 * ratio, 1) ** 2, own**0.5), _FARTHEST),
    )


def _fenced(rows: Rows) -> Rows:
    """Pull in values far outside a column's bulk, such as codes for a missing value."""
    low, high = np.quantile(rows.dense(), [_TAIL, 1 - _TAIL], axis=0)
    margin = np.where(high > low, high - low, np.inf)
    return winsorized(rows).map(lambda x: x.clip(low - margin, high + margin))


def _statistics(samples: list[Rows]) -> tuple[Array, Array]:
    means, deviations = zip(*map(mean_and_deviation, samples), strict=True)
    return np.array(means), np.array(deviations)


def _divided(above: Array, below: Array) -> Array:
    return above / np.where(below > 0, below, np.inf)


def _never_negative(rows: Rows) -> bool:
    return all(rows.stream(lambda chunk, _: chunk.min() >= 0))


def _kept(rows: Rows, sample: Array) -> Rows:
    """Compute the rows once, if all of them will be read again and again and they are small."""
    size = len(rows) * rows.width * np.dtype(rows.dtype).itemsize
    if len(sample) == len(rows) and size <= _KEPT_BYTES:
        rows.dense()
    return rows
