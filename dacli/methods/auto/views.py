"""The ways in which the members see a task."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import thread_map
from dacli.methods.auto import members
from dacli.methods.auto.evidence import Trial
from dacli.methods.auto.scaling import Features
from dacli.methods.auto.shares import likely_shares, shares_under_offset
from dacli.methods.auto.space import Projection, Space
from dacli.methods.base import Task

# The members learn from a sample of each domain, so that their cost has a limit.
_SAMPLED = 3000, 10_000
_PER_CLASS = 30


@dataclass(frozen=True)
class Views:
    features: Features
    by_offset_and_shares: bool
    """Whether the two explain the whole shift."""
    shares: Array
    """The target's likely class shares."""
    shared: Projection
    """Both domains on one scale."""
    own: Space
    """Each domain on its own scale, with their means matched."""
    voting: Space
    """Where neighbours vote: there, columns of one kind keep their proportions."""
    line: Trial
    """Logistic regression, on the whole target."""
    votes: Trial
    """The nearest source rows, on its sample."""

    @staticmethod
    def of(task: Task) -> "Views":
        source, target = task.source, task.target
        count = int(np.clip(_PER_CLASS * len(source.classes), *_SAMPLED))
        samples = source.thinned(count, _PER_CLASS // 2), np.arange(min(count, len(target)))
        features = Features.of([source.rows, target], samples)
        shared, apart = thread_map(
            lambda scale: Projection.of(source, features, scale, task.seed),
            [features.shared, features.own],
        )
        fitted = None if features.alike else shares_under_offset(shared, task.seed)
        shares = likely_shares(apart) if fitted is None else fitted
        # New shares change the columns' deviations, which then say nothing of their scales.
        own = (apart if fitted is None else shared).moved(shares)
        voting = shared.moved(shares) if features.alike else own
        line, votes = thread_map(
            lambda trial: Trial.of(trial[0], trial[1], trial[2], shares),
            [(members.line, own.source, own.target), (members.votes, voting.source, voting.sample)],
        )
        return Views(features, fitted is not None, shares, shared, own, voting, line, votes)

    @cached_property
    def neighbours(self) -> Array:
        """The votes, smoothed over the sample's graph."""
        return members.smoothed(self.voting, self.votes.beliefs)

    @cached_property
    def unmoved(self) -> Space:
        return self.shared.unmoved()

    @cached_property
    def neighbours_in_place(self) -> Array:
        """Smoothed votes without matching the domains' means."""
        votes = members.votes(self.unmoved.source, self.unmoved.sample)
        return members.smoothed(self.unmoved, members.normalised(votes * self.shares))
