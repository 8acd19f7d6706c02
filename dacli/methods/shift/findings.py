"""What the tests find of a source and a target."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.methods.shift.chance import LEVEL, lengths, p_value, peaks
from dacli.methods.shift.mixture import Mixture, coin_flips
from dacli.methods.shift.sample import Sample
from dacli.methods.shift.two_samples import two_sample_p_value
from dacli.methods.shift.views import Views

_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Shift:
    p_value: float
    """Of the hypothesis that nothing changed."""
    distance: float
    """Between the domains' means of plain and of kernel features, in standard deviations."""
    shares: Array
    """The target's class shares, if nothing else changed."""
    shares_p_value: float
    """Of the hypothesis that nothing else changed."""
    remaining: float
    """The `distance` from a source with the shares that bring it nearest."""
    explained: float
    """The part of the squared distance that those shares account for."""
    has_moved_column: bool
    """Whether a single column has moved, mostly by what no shares account for."""

    @staticmethod
    def of(source: Labeled, target: Rows, seed: int) -> "Shift":
        return Shift.in_sample(Sample.of(source, target, seed), seed)

    @staticmethod
    def in_sample(sample: Sample, seed: int) -> "Shift":
        random, views = np.random.default_rng(seed), Views.of(sample.x)
        mixture = partial(Mixture.of, y=sample.y, copies=sample.copies)
        flips = coin_flips(len(sample.x), random)
        mixtures = list(map(mixture, views.tested))
        gaps = [each.gaps(each.best_shares(), flips, fitted=True) for each in mixtures]
        whole = mixture(np.hstack([views.columns, views.kernel]) / 2**0.5)
        nearest = whole.best_shares()
        left, moved = peaks(gaps[0]), np.abs(mixtures[0].gap(whole.source_shares)).max()
        return Shift(
            p_value=two_sample_p_value(views, sample, random),
            distance=whole.squared_distance(whole.source_shares) ** 0.5,
            shares=mixture(views.sharp).best_shares(),
            shares_p_value=p_value([peaks(gaps[0]), *map(lengths, gaps)]),
            remaining=whole.squared_distance(nearest) ** 0.5,
            explained=whole.explained(nearest),
            has_moved_column=p_value([left]) <= LEVEL and bool(left[0] > moved / 2),
        )

    @property
    def present(self) -> bool:
        return self.p_value <= LEVEL

    @property
    def by_shares_alone(self) -> bool:
        return self.present and self.shares_suffice

    @property
    def shares_suffice(self) -> bool:
        """With many rows the test finds every trifle, so explaining nearly all is enough."""
        nearly = self.explained >= _NEARLY_ALL and not self.has_moved_column
        return self.shares_p_value > LEVEL or nearly
