"""The accuracy on a whole target, from the labels of an audit."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labels import NO_CLASS, encode
from dacli.evaluation.scores import LabelScore, Score, score

_TAIL = 0.025


@dataclass(frozen=True)
class Weighed:
    """A share of hits, from a sample of a `population`."""

    share: float
    count: float
    """Of equally weighted rows that would tell as much (Kish 1965)."""
    population: int

    @staticmethod
    def of(hits: Array, weights: Array, population: int) -> "Weighed":
        count = weights.sum() ** 2 / (weights @ weights)
        return Weighed(float(np.average(hits, weights=weights)), float(count), population)

    @property
    def interval(self) -> tuple[float, float]:
        count = math.floor(round(self.count, 6))
        hits = round(self.share * count, 6)
        low = least_share(math.floor(hits), count, self.population)
        high = 1 - least_share(count - math.ceil(hits), count, self.population)
        return 100 * min(low, self.share), 100 * max(high, self.share)


@dataclass(frozen=True)
class _Audited:
    """Counts are of the labelled rows; accuracies and intervals, of the whole target."""

    weighed: Weighed

    @property
    def accuracy(self) -> float:
        return 100 * self.weighed.share

    @property
    def interval(self) -> tuple[float, float]:
        return self.weighed.interval


@dataclass(frozen=True)
class AuditedLabel(_Audited, LabelScore):
    pass


@dataclass(frozen=True)
class AuditedScore(_Audited, Score):
    @property
    def balanced_interval(self) -> tuple[float, float]:
        """A label that the audit did not meet may yet be in the target, with any accuracy."""
        low, high = super().balanced_interval
        if self.count == self.weighed.population:
            return low, high
        met = len(self.labels) / (len(self.predicted) + len(self.unknown))
        return low * met, high * met + 100 * (1 - met)


def audited_score(
    truth: Array, predictions: Array, classes: Sequence[str], weights: Array
) -> AuditedScore:
    """Score as `score` does, with a weight for each labelled row."""
    plain = score(truth, predictions, classes)
    shown = [row.label for row in plain.labels]
    label_of, hits = encode(truth, shown), encode(truth, classes) == predictions

    def weighed(rows: Array) -> Weighed:
        population = round(len(truth) * weights[rows].sum() / weights[label_of != NO_CLASS].sum())
        return Weighed.of(hits[rows], weights[rows], max(population, int(rows.sum())))

    labels = tuple(
        AuditedLabel(row.label, row.reality, row.accurate, weighed(label_of == code))
        for code, row in enumerate(plain.labels)
    )
    overall = weighed(label_of != NO_CLASS)
    return AuditedScore(labels, plain.unknown, plain.predicted, plain.confusion, overall)


def least_share(hits: int, count: int, population: int) -> float:
    """Return the exact lower 95% limit of a population's share, from draws without replacement.

    It is the least share that gives this many hits or more with a chance above 2.5%.
    """
    log_factorial = np.log(np.arange(population + 1).clip(1)).cumsum()

    def log_ways(whole: int, part: Array | int) -> Array:
        return log_factorial[whole] - log_factorial[part] - log_factorial[whole - part]

    def is_likely(good: int) -> bool:
        drawn = np.arange(hits, min(good, count) + 1)
        ways = log_ways(good, drawn) + log_ways(population - good, count - drawn)
        return bool(np.exp(ways - log_ways(population, count)).sum() > _TAIL)

    most = population - count + hits
    return bisect_left(range(most + 1), True, lo=hits, key=is_likely) / population
