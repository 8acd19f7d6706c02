"""What the data says, without target labels, of the members' assumptions."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers.held_out import held_out_scores
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.methods.auto.members import Classify
from dacli.methods.auto.space import Projection, Space
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.neighbours import Points
from dacli.numerics.softmax import fit_temperature, softmax

ENOUGH_HELD_OUT = 1000

_NEAREST = 5
_PROBES = 500
_FOLDS = 3


@dataclass(frozen=True)
class Trial:
    """A classifier's beliefs of the target, and what held-out source rows say of them."""

    beliefs: Array
    """As if all classes were equally common."""
    source_accuracy: float
    """If the classes had the target's shares."""
    noise: float
    """Two standard errors of that."""
    confidence: float
    """Its mean probability of its own label in the target, calibrated on the source."""

    @staticmethod
    def of(member: Classify, source: Labeled, target: Array, shares: Array) -> "Trial":
        held, held_out = held_out_scores(
            source,
            lambda kept, rows: member(source.take(kept), source.rows[rows]),
            _FOLDS,
            ENOUGH_HELD_OUT,
        )
        return Trial.judged(member(source, target), held, held_out, shares)

    @staticmethod
    def judged(beliefs: Array, held: Labeled, held_out: Array, shares: Array) -> "Trial":
        if not len(held_out):
            return Trial(beliefs, float(shares.max()), 1.0, float(shares.max()))
        weights = shares[held.y] / held.counts()[held.y]
        at_source, at_target = (np.log(each * shares + 1e-9) for each in (held_out, beliefs))
        calibrated = softmax(at_target / fit_temperature(at_source, held.y, weights))
        accuracy = np.average(at_source.argmax(axis=1) == held.y, weights=weights)
        noise = 2 * np.sqrt(accuracy * (1 - accuracy) / len(weights))
        return Trial(beliefs, float(accuracy), float(noise), float(calibrated.max(axis=1).mean()))


def purity(space: Space, beliefs: Array) -> float:
    """Return how far the sample's nearest neighbours share a label: 0 by chance, 1 always."""
    labels = beliefs.argmax(axis=1)
    chance = concentration(labels)
    agreeing = np.mean(labels[space.neighbours[:, :_NEAREST]] == labels[:, None])
    return float((agreeing - chance) / (1 - chance)) if chance < 1 else 0.0


def classes_in_use(source: Labeled, beliefs: Array) -> float:
    """Return the effective number of classes that the beliefs name, over that of the source."""
    return concentration(source.y) / concentration(beliefs.argmax(axis=1))


def class_spread(projection: Projection) -> float:
    """Return the target's variance towards the classes: 0 for one class, 1 for the source's mix."""
    source, means = projection.source, projection.source.class_means()
    x = source.rows.dense()
    within, total, target = (
        (rows @ means.T).var(axis=0).sum()
        for rows in (x - means[source.y], x, projection.target[: projection.sampled])
    )
    return float((target - within) / max(total - within, 1e-12))


@dataclass(frozen=True)
class Distances:
    """The mean distance to the fifth nearest source row."""

    within_source: float
    unmoved: float
    """From the target's rows as they are."""
    moved: float
    """From the target's rows, once the domains' means are matched."""
    move: float
    """Between the domains' means."""

    @staticmethod
    def of(unmoved: Space, moved: Space) -> "Distances":
        source = unmoved.source.rows.dense()
        return Distances(
            _distance(source, source, _NEAREST + 1),
            _distance(source, unmoved.sample, _NEAREST),
            _distance(moved.source.rows.dense(), moved.sample, _NEAREST),
            float(np.linalg.norm(unmoved.sample.mean(axis=0) - source.mean(axis=0))),
        )

    @property
    def outside(self) -> float:
        """How much of the mean's move took the target away from the source's rows.

        It is 0 where the target only favours a part of the source, as under covariate shift.
        """
        return (self.unmoved**2 - self.within_source**2) / max(self.move**2, 1e-9)

    @property
    def by_offset(self) -> float:
        """The part of the target's extra distance that an offset explains."""
        return (self.unmoved - self.moved) / max(self.unmoved - self.within_source, 1e-9)


def _distance(points: Array, queries: Array, rank: int) -> float:
    squares = Points(points).squared_distances(evenly_spaced(queries, _PROBES))
    place = min(rank, len(points)) - 1
    return float(np.sqrt(np.partition(squares, place, axis=1)[:, place].clip(0)).mean())


def concentration(labels: Array) -> float:
    """Return the chance that two rows have the same label."""
    return float(np.square(np.bincount(labels) / len(labels)).sum())
