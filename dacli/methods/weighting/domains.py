"""Both domains on one scale, and a classifier that tells them apart."""

from dataclasses import dataclass
from functools import cached_property, partial
from statistics import NormalDist

import numpy as np

from dacli.classifiers.held_out import fold_numbers
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.statistics import mean_and_deviation
from dacli.methods.base import Task
from dacli.numerics.kernels import Landmarks, evenly_spaced
from dacli.numerics.logistic import fit_log_odds
from dacli.numerics.sketch import sketched

MOST_COLUMNS = 1024
_FARTHEST = 8.0
"""In deviations. One row further out would get all the weight."""
_FOLDS = 5
_LANDMARKS = 48
_KERNEL_WIDTH = 0.6
_KERNEL_SCALE = 4.0
_C = 1.0
_TOL = 4e-3
"""Far below the noise that sampling leaves in the log odds."""
_CHOOSING_ROWS = 3000


@dataclass(frozen=True)
class Domains:
    x: Array
    """The source's rows, then the target's: standardised together, float32."""
    source_count: int

    @staticmethod
    def of(task: Task) -> "Domains":
        both = task.source.rows, task.target
        parts = [Rows.of(sketched(rows, MOST_COLUMNS, task.seed)) for rows in both]
        mean, deviation = mean_and_deviation(*parts)
        scale = np.divide(1, deviation, out=np.zeros_like(mean), where=deviation > 0)
        domains = Domains(np.empty((sum(map(len, both)), len(mean)), np.float32), len(both[0]))

        def write(out: Array, chunk: Array, span: slice) -> None:
            np.multiply(chunk - mean, scale, out=out[span]).clip(-_FARTHEST, _FARTHEST, out[span])

        for rows, out in zip(parts, domains.split(domains.x), strict=True):
            list(rows.stream(partial(write, out)))
        return domains

    def split(self, values: Array) -> tuple[Array, Array]:
        """Return the source's part and the target's."""
        return values[: self.source_count], values[self.source_count :]

    def thinned(self, count: int) -> "Domains":
        """Keep at most `count` rows of each domain."""
        source, target = (evenly_spaced(part, count) for part in self.split(self.x))
        return Domains(np.concatenate([source, target]), len(source))

    def labeled(self) -> Labeled:
        in_target = np.arange(len(self.x)) >= self.source_count
        return Labeled(Rows.of(self.x), in_target.astype(np.intp), ("source", "target"))


@dataclass(frozen=True)
class Discrimination:
    """Each row's log odds of being a target row, from a model that never saw it."""

    source: Array
    target: Array

    @staticmethod
    def of(domains: Domains, nonlinear: bool) -> "Discrimination":
        data = domains.labeled()
        in_target, counts = data.y == 1, data.counts()
        log_odds = np.full(len(data.y), np.log(counts[1] / counts[0]))
        if counts.min() > 1:
            x = _curved(domains.x) if nonlinear else domains.x
            fold_of = fold_numbers(data, _FOLDS)
            trains = np.not_equal.outer(np.arange(_FOLDS), fold_of)
            C = _C / max(1, domains.x.shape[1] / 10)
            weights, biases = fit_log_odds(x, in_target, trains, C, _TOL)
            scores = (x @ weights.astype(x.dtype) + biases)[np.arange(len(x)), fold_of]
            # Calibrated, scores that only fit noise shrink to nothing, and so weigh all rows alike.
            scores = (scores - scores.mean())[:, None] / (scores.std() or 1)
            slope, bias = fit_log_odds(scores, in_target, np.ones((1, len(x))), _C, _TOL)
            if slope.item() > 0:
                log_odds = scores[:, 0] * slope.item() + bias
        return Discrimination(*domains.split(log_odds))

    @property
    def losses(self) -> Array:
        return np.logaddexp(0, np.concatenate([self.source, -self.target]))

    @cached_property
    def auc(self) -> float:
        """The chance that a target row scores above a source row."""
        source, target = np.sort(self.source), np.sort(self.target)
        below = source.searchsorted(target, "left") + source.searchsorted(target, "right")
        return float(below.mean() / (2 * len(source)))

    @property
    def p_value(self) -> float:
        """About how often two samples of one domain would give such an AUC."""
        # Twice the variance of the Mann-Whitney test, since the folds' models share their rows.
        variance = (1 / len(self.source) + 1 / len(self.target)) / 6
        return NormalDist().cdf((0.5 - self.auc) / variance**0.5)

    @property
    def overlap(self) -> float:
        """The share of their mass that the domains have in common, as far as the scores show."""
        source, target = np.sort(self.source), np.sort(self.target)
        below = [part.searchsorted(source, "right") / len(part) for part in (source, target)]
        return float(1 - (below[0] - below[1]).max())


def best_discrimination(domains: Domains) -> tuple[str, Discrimination]:
    """Return the linear one unless the other's held-out loss is clearly lower."""
    sample = domains.thinned(_CHOOSING_ROWS)
    both = [Discrimination.of(sample, nonlinear) for nonlinear in (False, True)]
    gains = both[0].losses - both[1].losses
    nonlinear = bool(gains.mean() > gains.std() / np.sqrt(len(gains)))
    whole = len(sample.x) == len(domains.x)
    told = both[nonlinear] if whole else Discrimination.of(domains, nonlinear)
    return "nonlinear" if nonlinear else "linear", told


def _curved(x: Array) -> Array:
    """Add squares, which see a change of spread among many columns, and kernel features."""
    bumps = Landmarks(evenly_spaced(x, _LANDMARKS)).features(x, _KERNEL_WIDTH)
    curved = np.hstack([x, x * x / 2, _KERNEL_SCALE * bumps])
    curved -= curved.mean(axis=0, dtype=float).astype(curved.dtype)
    return curved
