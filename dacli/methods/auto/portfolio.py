"""Which members label a shifted target, and what each counts."""

from dataclasses import dataclass, field

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import thread_map
from dacli.methods.auto import evidence, members
from dacli.methods.auto.evidence import Trial
from dacli.methods.auto.members import normalised, smoothed
from dacli.methods.auto.scaling import Features
from dacli.methods.auto.shares import likely_shares
from dacli.methods.auto.space import Projection, Space
from dacli.methods.base import Task

_SAMPLED = 3000
_PER_CLASS, _MOST_SAMPLED = 30, 10_000

# Each pair is where the evidence starts to count, and where it counts in full.
_PURITY = 0.78, 0.88
_OUTSIDE = 1.05, 1.3
_BY_OFFSET = 0.4, 0.6
_CURVED = 0.03, 0.1
_FEW_CLASSES = 0.35


@dataclass(frozen=True)
class Member:
    name: str
    weight: float
    probabilities: Array
    space: Space | None


@dataclass
class Portfolio:
    """The members that count, and the findings that decided it, in words."""

    line: Trial
    votes: Trial
    members: list[Member] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)

    @staticmethod
    def of(task: Task, source_model: Array) -> "Portfolio":
        """Take a task with unscaled features, and the source model's probabilities."""
        views = _Views.of(task)
        line, votes = thread_map(
            lambda pair: Trial.of(pair[0], pair[1], views.shares),
            [(members.line, views.own), (members.votes, views.voting)],
        )
        portfolio = Portfolio(line, votes)
        if views.alike:
            portfolio._add_for_alike_columns(views, source_model)
        else:
            portfolio._add_for_table(views, source_model)
        return portfolio

    @property
    def consensus(self) -> Array:
        return normalised(np.sum([m.weight * m.probabilities for m in self.members], axis=0))

    def _add(self, name: str, weight: float, beliefs: Array, space: Space | None) -> None:
        if weight > 0:
            probabilities = space.extended(beliefs) if space else beliefs
            self.members.append(Member(name, weight, probabilities, space))

    def _add_unmoved(self, weight: float, curved: float, views: "_Views", model: Array) -> None:
        space = views.shared.unmoved()
        votes = normalised(members.votes(space.source, space.sample) * views.shares)
        self._add("source model", weight * (1 - curved) / 2, model, None)
        self._add("neighbours in place", weight * (1 + curved) / 2, smoothed(space, votes), space)

    def _add_for_alike_columns(self, views: "_Views", source_model: Array) -> None:
        line, own, voting = self.line.beliefs, views.own, views.voting
        neighbours = smoothed(voting, self.votes.beliefs)
        if evidence.classes_in_use(voting.source, neighbours) < _FEW_CLASSES:
            self.reasons.append("most classes seem absent, so the domains' means were left apart")
            self._add_unmoved(1, 0, views, source_model)
            return

        def discriminant() -> Array:
            start = (line + members.votes(own.source, own.sample)) / 2
            return members.discriminant(own, smoothed(own, start))

        def clusters() -> Array:
            return members.clusters(voting, neighbours)

        linear, clustered = thread_map(lambda work: work(), [discriminant, clusters])
        purity = evidence.purity(voting, clustered)
        clear = 0.8 * _ramp(purity, *_PURITY)
        self.reasons.append(
            f"the target forms {'clear' if clear else 'no clear'} clusters (purity {purity:.2f})"
        )
        self._add("clusters", clear, clustered, voting)
        self._add("discriminant", 0.6 * (1 - clear), linear, own)
        self._add("line", 0.2 * (1 - clear), normalised(line * views.shares), own)
        self._add("neighbours", 0.2 * (1 - clear), neighbours, voting)

    def _add_for_table(self, views: "_Views", source_model: Array) -> None:
        line, votes, own = self.line.beliefs, self.votes.beliefs, views.own
        votes_lead = self.votes.source_accuracy - self.line.source_accuracy
        distances = evidence.Distances.of(views.shared.unmoved(), views.shared.moved(views.shares))
        outside = _ramp(distances.outside, *_OUTSIDE)
        offset = _ramp(distances.by_offset, *_BY_OFFSET)
        moved, curved = 0.15 + outside * (0.35 + 0.5 * offset), _ramp(votes_lead, *_CURVED)
        if outside < 0.5:
            self.reasons.append("the target lies among the source's rows")
        else:
            part = np.clip(distances.by_offset, 0, 1)
            self.reasons.append(f"an offset explains {part:.0%} of the target's extra distance")
        self._add_unmoved(1 - moved, curved, views, source_model)
        self._add("line", moved * (1 - curved) / 2, normalised(line * views.shares), own)
        start = curved * votes + (1 - curved) * (line + votes) / 2
        neighbours = smoothed(own, start)
        self._add("neighbours", moved * (1 / 2 - curved / 6), neighbours, own)
        if curved:
            self.reasons.append("on the source, neighbours do better than a line")
            self._add("clusters", moved * curved * 2 / 3, members.clusters(own, neighbours), own)


@dataclass(frozen=True)
class _Views:
    alike: bool
    shares: Array
    shared: Projection
    own: Space
    """Each domain on its own scale, for the linear members."""
    voting: Space
    """Where neighbours vote: columns of one kind keep their proportions."""

    @staticmethod
    def of(task: Task) -> "_Views":
        count = int(np.clip(_PER_CLASS * len(task.source.classes), _SAMPLED, _MOST_SAMPLED))
        source, target = task.source, task.target
        samples = source.thinned(count, _PER_CLASS // 2), np.arange(min(count, len(target)))
        features = Features.of([source.rows, target], samples)
        shared, own = thread_map(
            lambda scale: Projection.of(source, features, scale, task.seed),
            [features.shared, features.own],
        )
        shares = likely_shares(own)
        space = own.moved(shares)
        voting = shared.moved(shares) if features.alike else space
        return _Views(features.alike, shares, shared, space, voting)


def _ramp(value: float, low: float, high: float) -> float:
    return float(np.clip((value - low) / (high - low), 0, 1))
