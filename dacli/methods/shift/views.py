"""Both domains as a few sets of features, whose means tell different shifts apart.

They are computed from all rows together, without labels. Rows that were exchangeable stay so,
which is what makes the tests valid.
"""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.statistics import mean_and_deviation, winsorized
from dacli.numerics.kernels import Landmarks, evenly_spaced
from dacli.numerics.principal import quick_principal_axes
from dacli.numerics.sketch import sketched

_MOST_COLUMNS = 1024
_ROWS, _VALUES = (3000, 10_000), 1 << 20
_FARTHEST = 5.0
"""In deviations."""
_AXES = 128
_LANDMARKS = 96
_KERNEL_WIDTH = 0.5
_RIDGE_ROWS = 8.0
"""Whitening leaves alone the axes that hold less than this many rows' share of the variance."""


@dataclass(frozen=True)
class Sample:
    """As many rows as a test needs: the source's, then the target's."""

    x: Array
    """Standardised together, float32."""
    y: Array
    """The classes of the source's rows. Each occurs."""

    @staticmethod
    def of(source: Labeled, target: Rows, seed: int) -> "Sample":
        count = int(np.clip(_VALUES // target.width, *_ROWS))
        source = source.take(source.thinned(count, least=1))
        target = target.take(evenly_spaced(np.arange(len(target)), count))
        rows = Rows.stack([source.rows, target])
        if rows.width > _MOST_COLUMNS:
            # A picture's features share one scale. A table's widest column would drown the rest.
            rows = standardized(rows) if len(rows.shape) == 1 else rows
            rows = Rows.of(sketched(rows, _MOST_COLUMNS, seed))
        return Sample(standardized(Rows.of(rows.dense())).dense().astype(np.float32), source.y)


def standardized(rows: Rows) -> Rows:
    """Scale each column by its bulk, and pull in far values, so that no single row decides."""
    mean, deviation = mean_and_deviation(winsorized(rows))
    if not deviation.all():  # Columns that rarely leave one value have no bulk.
        deviation = np.where(deviation > 0, deviation, mean_and_deviation(rows)[1])
    scale = np.divide(1, deviation, out=np.zeros_like(mean), where=deviation > 0)
    return rows.map(lambda x: ((x - mean) * scale).clip(-_FARTHEST, _FARTHEST))


@dataclass(frozen=True)
class Views:
    """Centred features, each set with a total variance of one."""

    columns: Array
    whitened: Array
    """Principal components of equal spread: they show a move against the correlations."""
    squares: Array
    """Of those: they show a change of spread."""
    kernel: Array
    """They show a change of shape."""
    sharp: Array
    """`whitened`, and `kernel` whitened. Here class means say most about the shares."""

    @staticmethod
    def of(x: Array) -> "Views":
        components = _components(x)
        whitened = _whitened(components)
        landmarks = Landmarks(evenly_spaced(components, _LANDMARKS))
        kernel = landmarks.features(components, _KERNEL_WIDTH)
        sharp = np.hstack([whitened, _whitened(_components(kernel))])
        return Views(*map(_unit, (x, whitened, np.minimum(whitened**2, _FARTHEST), kernel, sharp)))

    @property
    def tested(self) -> tuple[Array, ...]:
        return self.columns, self.whitened, self.squares, self.kernel


def _components(x: Array) -> Array:
    center, axes = quick_principal_axes(x, min(_AXES, x.shape[1]))
    return (x - center.astype(x.dtype)) @ axes.astype(x.dtype) if axes.size else 0 * x[:, :1]


def _whitened(components: Array) -> Array:
    variances = components.var(axis=0)
    ridge = _RIDGE_ROWS * variances.sum() / len(components)
    return components / np.sqrt(variances + (ridge or 1))


def _unit(x: Array) -> Array:
    x = x - x.mean(axis=0, dtype=float).astype(x.dtype)
    return x / (float(np.linalg.norm(x)) / len(x) ** 0.5 or 1)
