"""Source and target along a few shared axes, and the target's neighbour graph there."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.normalize import UnitLength
from dacli.methods.auto.scaling import MANY_COLUMNS, Features, Scale
from dacli.numerics.graph import normalised_adjacency, other_neighbours
from dacli.numerics.neighbours import nearest, summed
from dacli.numerics.principal import rough_axes
from dacli.numerics.sketch import sketch

_AXES = 128, 512
_SAMPLE_VALUES = 1 << 25
_MOST_COLUMNS = 1 << 14
_NEIGHBOURS = 10


@dataclass(frozen=True)
class Projection:
    """Each domain from its own mean, with a mean squared length of one."""

    source: Labeled
    """Its sample."""
    whole_source: Rows
    """Computed only if a figure asks for it."""
    target: Array
    sampled: int
    """The members learn from this many of the target's rows, the first, and extend to the rest."""
    move: Array
    """From the source's mean to the target's."""

    @staticmethod
    def of(labeled: Labeled, features: Features, scale: Scale, seed: int) -> "Projection":
        count, sampled = map(len, features.samples)

        def narrowed(rows: Rows) -> Rows:
            narrow = sketch(rows, min(_SAMPLE_VALUES // (count + sampled), _MOST_COLUMNS), seed)
            return replace(narrow, dtype=np.float32).map(np.asarray)

        source, target = (narrowed(scale.apply(r, side)) for side, r in enumerate(features.rows))
        x = Rows.stack([source.take(features.samples[0]), target.take(features.samples[1])]).dense()
        axes = rough_axes(x, int(np.clip(2 * len(labeled.classes), *_AXES)), seed)
        points = x @ axes
        length = float(np.linalg.norm(points)) / len(points) ** 0.5 or 1.0
        axes, points = axes / length, points / length
        if sampled < len(target):
            others = target.take(np.arange(sampled, len(target)))
            points = np.vstack([points, others.apply(lambda chunk: chunk @ axes)])
        return Projection(
            replace(labeled.take(features.samples[0]), rows=Rows.of(points[:count])),
            source.map(lambda chunk: chunk @ axes, axes.shape[1:]),
            points[count:],
            sampled,
            narrowed(Rows.of(scale.move[None])).dense()[0] @ axes,
        )

    def unmoved(self) -> "Space":
        """Leave the domains where they are, with the origin half way between them."""
        return self._space(self.move / 2, self.target + self.move / 2)

    def moved(self, shares: Array) -> "Space":
        """Lay the target's mean on the mean that the source would have with these class shares."""
        return self._space(shares @ self.source.class_means(), self.target)

    def _space(self, origin: Array, target: Array) -> "Space":
        sources = self.source.rows, self.whole_source
        all_rows = [*(rows.map(lambda x: x - origin) for rows in sources), Rows.of(target)]
        if target.shape[1] > MANY_COLUMNS:
            # In many dimensions a row's length says more of its noise than of its class.
            all_rows = [UnitLength(2).apply(rows, 0) for rows in all_rows]
        sample, whole, placed = all_rows
        source = replace(self.source, rows=Rows.of(sample.dense()))
        return Space(source, whole, placed.dense(), self.sampled)


@dataclass(frozen=True)
class Space:
    """A projection in which the domains have been placed."""

    source: Labeled
    whole_source: Rows
    target: Array
    sampled: int

    @property
    def sample(self) -> Array:
        return self.target[: self.sampled]

    @cached_property
    def neighbours(self) -> Array:
        """Each sampled row's nearest others: no more than half of an average class."""
        half_class = self.sampled // len(self.source.classes) // 2
        return other_neighbours(self.sample, int(np.clip(half_class, 2, _NEIGHBOURS)))

    @cached_property
    def adjacency(self) -> Any:
        return normalised_adjacency(self.neighbours, np.ones(self.neighbours.shape))

    def extended(self, values: Array) -> Array:
        """Add to the sample's values, for each other row, the mean of its nearest sampled rows."""
        if len(values) == len(self.target):
            return values
        found = self._nearest_sampled
        return np.vstack([values, summed(values, found) / found.shape[1]])

    @cached_property
    def _nearest_sampled(self) -> Array:
        return nearest(self.sample, Rows.of(self.target[self.sampled :]), _NEIGHBOURS // 2)
