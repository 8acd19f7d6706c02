"""From features of any number and scale to the few coordinates that the networks read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.statistics import mean_and_deviation, winsorized
from dacli.methods.alignment.dann.model import Entry, Scaling
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.network.folds import Folds, Split
from dacli.numerics.principal import principal_axes

NETWORKS = 4

_MOST_CLASS_DIRECTIONS = 64
# Mean distance from the mean, in standard deviations. A normal column has 0.8.
_SPARSE_DISTANCE = 0.7
# A target that is wider than this many source deviations sets the column's scale.
_WIDEST_TARGET = 5
# A deviation of this many robust ones is the work of a few values.
_WILD = 5
# Wide features get fewer axes, found from fewer rows, so that time and memory stay bounded.
_AXES, _AXES_VALUES = (64, 256), 1 << 23
_SAMPLE_ROWS, _SAMPLE_VALUES = (128, 2000), 1 << 25


@dataclass(frozen=True)
class View:
    """A domain's coordinates, and the entry that leads to them."""

    entry: Entry
    split: Split

    def mapped(self, linear: Callable[[Array], Array], offset: Array | float = 0.0) -> "View":
        """Return the view with the coordinates `linear(x) + offset`."""
        entry = replace(
            self.entry, mix=linear(self.entry.mix), offset=linear(self.entry.offset) + offset
        )
        return View(entry, self.split.holding(linear(self.split.x) + offset))


@dataclass(frozen=True)
class Inputs:
    """What the networks train on. The leading coordinates are principal axes, in order."""

    y: Array
    class_count: int
    source: View
    target: View
    """Scaled as the source is."""
    moved_target: View
    """With the source's mean, and each feature with the source's spread."""
    unit: float
    """One step along a coordinate, in standard deviations of a feature."""

    @staticmethod
    def of(source: Labeled, target: Rows, random: np.random.Generator) -> "Inputs":
        source_folds = Folds.drawn(source.y, NETWORKS, random)
        target_folds = Folds.unlabeled(len(target), NETWORKS, random)

        shared, own = _scalings(source.rows, target)
        scaled = replace(source, rows=shared.apply(source.rows))
        axes = _leading_axes(Rows.stack([scaled.rows, own.apply(target)]))
        basis, mix = _with_class_directions(axes, scaled, source_folds)

        def view(rows: Rows, scaling: Scaling, folds: Folds) -> View:
            entry = Entry(scaling, basis, mix, np.zeros_like(mix[:, :1]))
            return View(entry, Split(entry.coordinates(rows), folds))

        origin, moved = view(source.rows, shared, source_folds), view(target, own, target_folds)
        # From training rows alone, or a discriminator would do worse than chance on the others.
        gap = origin.split.training_mean - moved.split.training_mean
        unit = max(1.0, float(np.sqrt(np.mean(origin.split.x**2))))
        return Inputs(
            source.y,
            len(source.classes),
            origin.mapped(lambda x: x / unit),
            view(target, shared, target_folds).mapped(lambda x: x / unit),
            moved.mapped(lambda x: x / unit, gap / unit),
            unit,
        )

    @property
    def width(self) -> int:
        return self.source.split.x.shape[2]

    @property
    def one_hot(self) -> Array:
        return np.eye(self.class_count, dtype=np.float32)[self.y]

    @property
    def held_out_counts(self) -> tuple[int, int]:
        return self.source.split.folds.held_out.size, self.target.split.folds.held_out.size

    @property
    def held_out_y(self) -> Array:
        return self.y[self.source.split.folds.held_out]


def _scalings(source: Rows, target: Rows) -> tuple[Scaling, Scaling]:
    """Return one scaling for both domains, and one that gives the target the source's spread."""
    source_center, source_spread = mean_and_deviation(winsorized(source))
    target_center, target_spread = mean_and_deviation(winsorized(target))
    center, scale = mean_and_deviation(source)
    wild = (source_spread > 0) & (scale > _WILD * source_spread)
    center, scale = np.where(wild, source_center, center), np.where(wild, source_spread, scale)
    if len(source.shape) > 1:
        # A picture's features share one scale; an empty corner is not to be blown up.
        scale, source_spread, target_spread = (
            np.full(source.width, np.sqrt(np.mean(each**2)))
            for each in (scale, source_spread, target_spread)
        )
    else:
        # Nor is a column that rarely leaves one value in the source, and often does in the target.
        distance = sum(source.stream(lambda x, _: np.abs(x - center).sum(axis=0)), np.zeros(1))
        sparse = distance <= _SPARSE_DISTANCE * scale * len(source)
        scale = np.maximum(scale, target_spread / np.where(sparse, 1, _WIDEST_TARGET))
    scale = np.where(scale > 0, scale, 1)
    varies = (source_spread > 0) & (target_spread > 0)
    ratio = np.divide(target_spread, source_spread, out=np.ones(source.width), where=varies)
    return Scaling(center, scale), Scaling(target_center, scale * ratio)


def _leading_axes(rows: Rows) -> Array:
    """Return (features, at least one) principal axes of evenly spaced rows."""
    count = int(np.clip(_SAMPLE_VALUES // rows.width, *_SAMPLE_ROWS))
    sample = rows.take(evenly_spaced(np.arange(len(rows)), count)).dense()
    _, axes = principal_axes(sample, int(np.clip(_AXES_VALUES // rows.width, *_AXES)))
    return axes.astype(np.float32) if axes.size else np.zeros((rows.width, 1), np.float32)


def _with_class_directions(axes: Array, source: Labeled, folds: Folds) -> tuple[Array, Array]:
    """Return a basis, and the matrix that picks each network's coordinates from it.

    Classes may differ along directions of little variance, so each network also gets those in
    which the class means of its own training rows differ.
    """
    width, count = axes.shape
    extra = min(len(source.classes) - 1, width - count, _MOST_CLASS_DIRECTIONS)
    mix = np.zeros((NETWORKS, count + NETWORKS * extra, count + extra), np.float32)
    mix[:, :count, :count] = np.eye(count)
    if not extra:
        return axes, mix
    parts = [axes]
    for network, training in enumerate(folds.training):
        means = source.take(training).class_means("Class means").astype(np.float32)
        _, directions = principal_axes(means - means @ axes @ axes.T, extra)
        # Where the axes hold all of the means, rounding must not repeat one of them.
        directions = directions - axes @ (axes.T @ directions)
        parts.append(np.pad(directions, [(0, 0), (0, extra - directions.shape[1])]))
        start = count + network * extra
        mix[network, start : start + extra, count:] = np.eye(extra)
    return np.hstack(parts, dtype=np.float32), mix
