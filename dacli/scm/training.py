"""Labelled sources and a target's mean, in no more coordinates than there are rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.core.rows import Rows
from dacli.numerics.principal import RowSpace
from dacli.scm.least_squares import SingularSystem
from dacli.scm.moments import LinearFit, Moments, require_moderate

# Square matrices that are held at once, besides one for each source.
_WORKING_MATRICES = 10


@dataclass(frozen=True)
class Training:
    """Wide rows are taken to a basis of their span and the target's mean.

    Every estimator with a ridge has its solution in that span, so this is the dual: it needs no
    d x d matrix, and changes no result.
    """

    x: Array
    """The sources' rows, one source after the other."""
    y: Array
    """(n, K)."""
    spans: Mapping[str, slice]
    """The rows of each source, by its name in messages."""
    target_mean: Array
    space: RowSpace | None

    @staticmethod
    def of(sources: Mapping[str, tuple[Rows, Array]], target: Rows) -> "Training":
        """Take each source's rows and responses (n, K)."""
        parts = [rows for rows, _ in sources.values()]
        y = np.concatenate([responses for _, responses in sources.values()])
        ends = np.cumsum([0, *map(len, parts)]).tolist()
        spans = dict(zip(sources, map(slice, ends, ends[1:]), strict=False))
        _require_room(len(y), target, len(parts))
        sums = target.stream(lambda chunk, _: chunk.sum(axis=0, dtype=float))
        target_mean = sum(sums, np.zeros(1)) / len(target)
        if target.width <= len(y):
            x = Rows.stack(parts).dense()
            require_moderate(x, y, target_mean)
            return Training(x, y, spans, target_mean, None)
        last_row = Rows.of(target_mean[None].astype(target.dtype))
        x = Rows.stack([*parts, last_row]).dense()
        require_moderate(x, y)
        space = RowSpace.of(x)
        if not len(space.lengths):
            # Rows that are all alike span nothing: one coordinate, 0 in each, stands for that.
            space = replace(space, vectors=np.zeros((len(y) + 1, 1)), lengths=np.ones(1))
        coordinates = space.coordinates
        return Training(coordinates[:-1], y, spans, coordinates[-1], space)

    @cached_property
    def sources(self) -> tuple[Moments, ...]:
        return tuple(Moments.of(name, self.x[at], self.y[at]) for name, at in self.spans.items())

    @cached_property
    def sizes(self) -> Array:
        """Each source's share of the rows."""
        return np.array([span.stop - span.start for span in self.spans.values()]) / len(self.y)

    def require_enough(self, ridge: float) -> None:
        """Refuse to solve wide data without a ridge."""
        if self.space and ridge == 0:
            raise SingularSystem(
                f"singular system: {len(self.space.center):,} features and only {len(self.y):,} "
                "source rows; set the ridge above 0, or to auto"
            )

    def lift(self, fit: LinearFit) -> LinearFit:
        """Turn a fit in these coordinates into one on the features."""
        if self.space is None:
            return fit
        coefficients = self.lift_directions(fit.coefficients)
        return LinearFit(coefficients, fit.intercept - self.space.center @ coefficients)

    def lift_directions(self, columns: Array) -> Array:
        return columns if self.space is None else self.space.lift(columns)


def _require_room(count: int, like: Rows, sources: int) -> None:
    squares = 8 * (sources + _WORKING_MATRICES) * min(count, like.width) ** 2
    require_memory(
        count * like.width * np.dtype(like.dtype).itemsize + squares,
        f"least squares on {count:,} samples with {like.width:,} features",
        "use fewer source samples or fewer features",
    )
