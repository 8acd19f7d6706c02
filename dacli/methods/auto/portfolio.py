"""Which members label a shifted target, and what each counts."""

from dataclasses import dataclass, field, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import thread_map
from dacli.methods.auto import members
from dacli.methods.auto.evidence import Distances, Trial, class_spread, classes_in_use, purity
from dacli.methods.auto.members import normalised, smoothed
from dacli.methods.auto.source_model import moved_source_model
from dacli.methods.auto.space import Space
from dacli.methods.auto.views import Views
from dacli.methods.base import Task

# Each pair is where the evidence starts to count, and where it counts in full.
_PURITY = 0.78, 0.88
_ROWS_PER_CLASS = 5, 15
_OUTSIDE = 0.1, 0.4
_BY_OFFSET = 0.4, 0.6
_LEAD = 0.04, 0.1
"""In accuracy on held-out source rows."""
_SURE_LEAD = 0.01, 0.07
"""The same, beyond its noise."""

_FEW_CLASSES = 0.35
_NO_SPREAD, _ONE_CLASS = 0.1, 0.75
_MOST_FOR_ONE = 0.8


@dataclass(frozen=True)
class Member:
    name: str
    weight: float
    probabilities: Array
    space: Space | None


@dataclass
class Portfolio:
    """The members that count, and the findings that decided it, in words."""

    views: Views
    source_model: Array
    """Its probabilities of the target as it is."""
    confidence: float
    """Of the classifiers that never learn from the target, so cannot talk themselves into it."""
    source_accuracy: float
    """Of the best that was tried on held-out source rows."""
    members: list[Member] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)

    @staticmethod
    def of(task: Task, unscaled: Task, source_model: Array) -> "Portfolio":
        views = Views.of(unscaled)
        best = max(views.line.source_accuracy, views.votes.source_accuracy)
        portfolio = Portfolio(views, source_model, views.line.confidence, best)
        if portfolio._lacks_most_classes():
            portfolio.reasons.append("most classes seem absent, so the means were not matched")
            moved = 0.0
        elif views.features.alike:
            portfolio._add_for_alike_columns()
            moved = 1.0
        else:
            moved = portfolio._weight_of_moving()
            portfolio._add_for_table(moved)
        portfolio._add_in_place(1 - moved)
        portfolio._lean_on(moved_source_model(task, views.shares), moved)
        return portfolio

    @property
    def consensus(self) -> Array:
        return normalised(np.sum([m.weight * m.probabilities for m in self.members], axis=0))

    @property
    def _curved(self) -> float:
        """From 0 to 1, by how far neighbours beat a line on the source."""
        return _ramp(self.views.votes.source_accuracy - self.views.line.source_accuracy, *_LEAD)

    def _lacks_most_classes(self) -> bool:
        """Matching the means would then spread a few classes over all."""
        views = self.views
        if (
            views.features.alike
            and classes_in_use(views.own.source, views.neighbours) < _FEW_CLASSES
        ):
            return True
        # A single class leaves no trace once it is centred, so it is looked for in place.
        if len(views.shares) == 2 or class_spread(views.shared) > _NO_SPREAD:
            return False
        labels = views.neighbours_in_place.argmax(axis=1)
        agreed = labels[labels == self.source_model[: len(labels)].argmax(axis=1)]
        return bool(np.bincount(agreed, minlength=1).max() >= _ONE_CLASS * len(labels))

    def _add_for_alike_columns(self) -> None:
        line, own, voting = self.views.line.beliefs, self.views.own, self.views.voting
        neighbours = self.views.neighbours

        def discriminant() -> Array:
            start = (line[: own.sampled] + members.votes(own.source, own.sample)) / 2
            return members.discriminant(own, smoothed(own, start))

        def clusters() -> Array:
            return members.clusters(voting, neighbours)

        linear, clustered = thread_map(lambda work: work(), [discriminant, clusters])
        pure = purity(voting, clustered)
        clear = _MOST_FOR_ONE * _ramp(pure, *_PURITY)
        kind = "clear" if clear > 0.5 else "some" if clear else "no clear"
        self.reasons.append(f"the target forms {kind} clusters (purity {pure:.2f})")
        # A class of a few rows has its neighbours in other classes, and is merged with them.
        clear *= _ramp(own.sampled / len(own.source.classes), *_ROWS_PER_CLASS)
        self._add("clusters", clear, clustered, voting)
        self._add("discriminant", 0.6 * (1 - clear), linear, own)
        self._add("logistic", 0.2 * (1 - clear), normalised(line * self.views.shares), own)
        self._add("neighbours", 0.2 * (1 - clear), neighbours, voting)

    def _add_for_table(self, moved: float) -> None:
        views, own, curved = self.views, self.views.own, self._curved
        line, votes = views.line.beliefs, views.votes.beliefs
        neighbours = smoothed(own, (1 + curved) * votes + (1 - curved) * line[: own.sampled])
        self._add("logistic", moved * (1 - curved) / 2, normalised(line * views.shares), own)
        # Smoothing has favoured the common classes already, so their shares count by half.
        weighed = normalised(neighbours * views.shares**0.5)
        self._add("neighbours", moved * (1 / 2 - curved / 6), weighed, own)
        if curved:
            self.reasons.append("the source's classes have curved borders")
            self._add("clusters", moved * curved * 2 / 3, members.clusters(own, weighed), own)

    def _weight_of_moving(self) -> float:
        views = self.views
        if views.by_offset_and_shares:
            self.reasons.append("an offset and new class shares explain it")
            return 1
        distances = Distances.of(views.unmoved, views.shared.moved(views.shares))
        outside, by_offset = _ramp(distances.outside, *_OUTSIDE), distances.by_offset
        self.reasons.append(
            f"an offset explains {np.clip(by_offset, 0, 1):.0%} of the target's distance"
            if outside > 0.5
            else "the target lies among the source's rows"
        )
        return 0.15 + outside * (0.35 + 0.5 * _ramp(by_offset, *_BY_OFFSET))

    def _add_in_place(self, weight: float) -> None:
        if weight > 0:
            views, model = self.views, weight * (1 - self._curved) / 2
            self._add("source model", model, self.source_model)
            self._add(
                "neighbours in place", weight - model, views.neighbours_in_place, views.unmoved
            )

    def _lean_on(self, trial: Trial, moved: float) -> None:
        """Give weight to the source model if it does better, having seen every row and column."""
        lead = trial.source_accuracy - self.source_accuracy - trial.noise
        if trust := _MOST_FOR_ONE * _ramp(lead, *_SURE_LEAD):
            self.reasons.append("on held-out source rows the source model is best")
            self.members = [replace(m, weight=m.weight * (1 - trust)) for m in self.members]
            self.confidence += trust * (trial.confidence - self.confidence)
            self.source_accuracy = trial.source_accuracy
            beliefs = normalised(trial.beliefs * self.views.shares)
            self._add(
                "moved source model", trust, moved * beliefs + (1 - moved) * self.source_model
            )

    def _add(self, name: str, weight: float, beliefs: Array, space: Space | None = None) -> None:
        if weight > 0:
            probabilities = space.extended(beliefs) if space else beliefs
            self.members.append(Member(name, weight, probabilities, space))


def _ramp(value: float, low: float, high: float) -> float:
    return float(np.clip((value - low) / (high - low), 0, 1))
