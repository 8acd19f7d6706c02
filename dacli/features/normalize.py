"""The steps of `--normalize`, fitted on the features of all domains and on no labels."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, add_note, unknown_name
from dacli.core.fitted import Fitted
from dacli.core.rows import Rows
from dacli.features.statistics import known_means, mean_and_deviation, nonzero_shares, winsorized
from dacli.numerics.principal import principal_axes

Domains = Sequence[Rows]
"""The sources, then the target."""

_WILD = 3.0
"""How many times a column's deviation must shrink without its extremes for them to be outliers."""
_RARE = 0.03
"""A column that is other than zero in fewer of the rows is scaled as if it were in this share."""


class Step(Fitted, ABC):
    """One fitted step."""

    @abstractmethod
    def apply(self, rows: Rows, domain: int) -> Rows:
        """Transform rows of the domain at this position among those it was fitted on."""

    def apply_all(self, domains: Domains) -> Domains:
        return [self.apply(rows, position) for position, rows in enumerate(domains)]


@dataclass(frozen=True, eq=False)
class FillMissing(Step):
    kind = "fill-missing"
    values: Array

    def apply(self, rows: Rows, domain: int) -> Rows:
        return rows.map(lambda x: np.where(np.isnan(x), self.values, x))


@dataclass(frozen=True, eq=False)
class UnitLength(Step):
    kind = "unit-length"
    order: int

    def apply(self, rows: Rows, domain: int) -> Rows:
        def scale(x: Array) -> Array:
            length = np.linalg.norm(x.astype(float, copy=False), self.order, axis=1, keepdims=True)
            return x / np.where(length > 0, length, 1)

        return rows.map(scale)


@dataclass(frozen=True, eq=False)
class Standardize(Step):
    kind = "standardize"
    center: Array
    """(1, d), or (domains, d) where each domain has its own."""
    scale: Array

    def apply(self, rows: Rows, domain: int) -> Rows:
        own = domain if len(self.center) > 1 else 0
        center, scale = self.center[own], np.where(self.scale[own] > 0, self.scale[own], 1)
        return rows.map(lambda x: (x - center) / scale)


@dataclass(frozen=True, eq=False)
class Bounded(Step):
    kind = "bounded"
    low: Array
    high: Array
    then: Step

    def apply(self, rows: Rows, domain: int) -> Rows:
        return self.then.apply(rows.map(lambda x: x.clip(self.low, self.high)), domain)


@dataclass(frozen=True, eq=False)
class Project(Step):
    kind = "project"
    center: Array
    axes: Array

    def apply(self, rows: Rows, domain: int) -> Rows:
        # Computed at once: the result is small, and each reading of it would be a full pass.
        return Rows.of(rows.apply(lambda x: (x - self.center) @ self.axes, "Projecting", 64))


def fill_missing(domains: Domains) -> Step:
    """Fill each column with its mean in the sources or, if they have none, in the target."""
    means = known_means(Rows.stack(domains[:-1]))
    if np.isnan(means).any():
        means = np.where(np.isnan(means), known_means(domains[-1]), means)
    return FillMissing(np.nan_to_num(means))


def _source_zscore(domains: Domains) -> Step:
    mean, deviation = mean_and_deviation(Rows.stack(domains[:-1]))
    target_mean, target_deviation = mean_and_deviation(winsorized(domains[-1]))
    reach = np.hypot(target_deviation, target_mean - mean)
    nearly_constant = (target_deviation > 2 * deviation) | (reach > 1000 * deviation)
    if count := np.count_nonzero(nearly_constant):
        add_note(
            f"zscore: {count:,} of {len(mean):,} columns are nearly constant in the source and "
            "not in the target, so they were scaled by the target's spread"
        )
    return Standardize(mean[None], np.where(nearly_constant, reach, deviation)[None])


def _safe_zscore(domains: Domains) -> Step:
    both = Rows.stack(domains[:-1]), domains[-1]
    bulks = list(map(winsorized, both))
    plain, robust = (np.array(list(map(mean_and_deviation, each))) for each in (both, bulks))
    wild = ((robust[:, 1] > 0) & (plain[:, 1] > _WILD * robust[:, 1])).any(axis=0)
    damping = rarity_damping(both)
    if not wild.any():
        return _scaled_for_both(damping, *plain[0], *robust[1])
    # One typing error or missing-value code would set the column's scale, and tilt any fit.
    ends = np.concatenate([each[np.array([0, -1])] for each in bulks])
    low, high = ends.min(axis=0), ends.max(axis=0)
    margin = np.where(wild, high - low, np.inf)
    low, high = low - margin, high + margin
    add_note(
        f"safe-zscore: {np.count_nonzero(wild):,} of {len(wild):,} columns have a few values far "
        "from all others, which were pulled in"
    )
    source = mean_and_deviation(both[0].map(lambda x: x.clip(low, high)))
    return Bounded(low, high, _scaled_for_both(damping, *source, *robust[1]))


def rarity_damping(domains: Domains) -> Array:
    """Return what to multiply each column's deviation by, if it is rarely other than zero.

    At unit variance, thousands of rare words or levels would drown the columns that tell.
    """
    share = np.mean(list(map(nonzero_shares, domains)), axis=0)
    return np.sqrt(_RARE / np.where(share > 0, share, _RARE).clip(max=_RARE))


def _scaled_for_both(
    damping: Array, mean: Array, deviation: Array, target_mean: Array, target_deviation: Array
) -> Step:
    reach = np.hypot(target_deviation, target_mean - mean)
    spread = np.maximum(deviation, target_deviation)
    # A column that moved counts for less, but only so much less: a method may yet undo the move.
    # One that moved by a thousand spreads is a different constant in each domain.
    scale = np.where(reach > 1000 * spread, reach, np.clip(reach, spread, 2 * spread))
    return Standardize(mean[None], (scale * damping)[None])


def _domain_zscore(domains: Domains) -> Step:
    means, deviations = zip(*map(mean_and_deviation, domains), strict=True)
    return Standardize(np.stack(means), np.stack(deviations))


def _pca(count: int, domains: Domains) -> Step:
    center, axes = principal_axes(Rows.stack(domains).dense(), count)
    if not axes.shape[1]:
        raise InputError(f"pca:{count}: all samples are the same, so there is no component")
    if axes.shape[1] < count:
        add_note(f"pca:{count}: the data has only {axes.shape[1]} components")
    return Project(center, axes)


_STEPS: dict[str, Callable[[Domains], Step]] = {
    "l1": lambda _: UnitLength(1),
    "l2": lambda _: UnitLength(2),
    "zscore": _source_zscore,
    "safe-zscore": _safe_zscore,
    "domain-zscore": _domain_zscore,
}


def parse_steps(text: str) -> tuple[str, ...]:
    """Return the checked names in a text such as `l1,pca:30`; `none` adds no step."""
    names = [name.replace(" ", "").lower() for name in text.split(",")]
    steps = tuple(name for name in names if name != "none")
    for name in steps:
        step_fitter(name)
    return steps


def step_fitter(name: str) -> Callable[[Domains], Step]:
    """Return the function that fits the step of this name."""
    family, _, count = name.partition(":")
    if family == "pca":
        if not count.isdecimal() or int(count) < 1:
            raise InputError(f"--normalize {name}: give the number of components, as in pca:100")
        return partial(_pca, int(count))
    if name not in _STEPS:
        raise unknown_name("--normalize step", name, ["none", *_STEPS, "pca:N"])
    return _STEPS[name]
