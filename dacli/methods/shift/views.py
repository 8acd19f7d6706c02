"""Both domains as a few sets of features, whose means tell different shifts apart.

They are computed from all rows together, without labels. Rows that were exchangeable stay so,
which is what makes the tests valid.
"""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.methods.shift.sample import FARTHEST
from dacli.numerics.kernels import Landmarks, evenly_spaced
from dacli.numerics.principal import quick_principal_axes

_AXES = 128
_LANDMARKS = 96
_KERNEL_WIDTH = 0.5
_RIDGE_ROWS = 8.0
"""Whitening leaves alone the axes that hold less than this many rows' share of the variance."""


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
        components = principal_components(x)
        whitened = _whitened(components)
        landmarks = Landmarks(evenly_spaced(components, _LANDMARKS))
        kernel = landmarks.features(components, _KERNEL_WIDTH)
        sharp = np.hstack([whitened, _whitened(principal_components(kernel))])
        return Views(*map(_unit, (x, whitened, np.minimum(whitened**2, FARTHEST), kernel, sharp)))

    @property
    def tested(self) -> tuple[Array, ...]:
        return self.columns, self.whitened, self.squares, self.kernel


def principal_components(x: Array, count: int = _AXES) -> Array:
    """Return the rows along the leading axes: one at least, even if all rows are the same."""
    center, axes = quick_principal_axes(x, min(count, x.shape[1]))
    return (x - center.astype(x.dtype)) @ axes.astype(x.dtype) if axes.size else 0 * x[:, :1]


def _whitened(components: Array) -> Array:
    variances = components.var(axis=0)
    ridge = _RIDGE_ROWS * variances.sum() / len(components)
    return components / np.sqrt(variances + (ridge or 1))


def _unit(x: Array) -> Array:
    x = x - x.mean(axis=0, dtype=float).astype(x.dtype)
    return x / (float(np.linalg.norm(x)) / len(x) ** 0.5 or 1)
