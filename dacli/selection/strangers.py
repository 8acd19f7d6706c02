"""The target rows that look like no source class."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.methods.shift.sample import FARTHEST
from dacli.numerics.fingerprints import row_fingerprints
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.neighbours import nearest
from dacli.numerics.principal import quick_principal_axes

_AXES = 48
_MOST_ROWS = 2000
_NEIGHBOURS = 3
_MOST_COMPANY = 5.0
_FALSE_SHARE = 0.1
_FAR = 2.0
"""Times the oddest source row's distance. A lone row cannot be significant, but it can be this."""
_ROUNDING = 0.01


@dataclass(frozen=True)
class Strangers:
    rows: Array
    """The furthest first."""
    distances: Array
    """To their nearest source rows, as multiples of what is usual for those rows' class."""
    classes: Array
    """Of the nearest source row."""

    @staticmethod
    def of(source: Labeled, target: Array, by_company: bool) -> "Strangers":
        """Compare each target row's distance from the source with those of the source's own rows.

        `by_company`, a row whose neighbours in the target are much nearer counts as further, as
        those of a new class do. The ranks are conformal p-values, and Benjamini and Hochberg's
        rule keeps false alarms to about a tenth of the rows named (Bates et al. 2023).
        """
        # A rare class must keep some rows, or its target rows would all be strangers.
        source = source.take(source.thinned(_MOST_ROWS, least=_NEIGHBOURS + 1))
        kept = _distinct(source.rows.dense())
        if len(kept) < 2:
            kept = np.arange(2)
        count, y = len(kept), source.y[kept]
        x = np.concatenate([source.rows[kept], target])
        pooled = np.append(np.arange(count), count + evenly_spaced(_distinct(target), _MOST_ROWS))
        z = _coordinates(x, pooled)
        near = np.concatenate([_near(z[:count], z[:count], 1), _near(z[:count], z[count:], 0)])
        apart, classes = _mean_distance(z, near), y[near[:, 0]]
        if by_company:
            company = np.maximum(_mean_distance(z, pooled[_near(z[pooled], z, 1)]), 1e-9)
            apart *= (apart / company).clip(1, _MOST_COMPANY) ** 2

        # A wild value shows only in the columns themselves.
        scores, distances = (_as_usual(v, classes, count) for v in (apart, _mean_distance(x, near)))
        named = _significant(scores[:count], scores[count:])
        named |= distances[count:] > _FAR * max(distances[:count].max(), 1)
        rows = np.flatnonzero(named)
        rows = rows[np.argsort(-distances[count + rows], kind="stable")]
        return Strangers(rows, distances[count + rows], classes[count + rows])


def _distinct(x: Array) -> Array:
    """Return row numbers without copies, which would seem nearer than any new row can be."""
    return np.sort(np.unique(row_fingerprints(x), return_index=True)[1])


def _coordinates(x: Array, chosen: Array) -> Array:
    """Return all rows along the leading axes of the chosen ones, with far values pulled in."""
    x = x.clip(-FARTHEST, FARTHEST)
    axes = quick_principal_axes(x[chosen], min(_AXES, x.shape[1]))[1]
    return x @ axes.astype(x.dtype) if axes.size else x


def _near(points: Array, x: Array, skipped: int) -> Array:
    return nearest(points, Rows.of(x), min(_NEIGHBOURS, len(points) - 1) + skipped)[:, skipped:]


def _mean_distance(x: Array, near: Array) -> Array:
    return np.mean([np.linalg.norm(x - x[each], axis=1) for each in near.T], axis=0)


def _as_usual(values: Array, classes: Array, count: int) -> Array:
    """Divide by the class's mean over the first `count` rows. A rare class borrows from all."""
    size = classes.max() + 1
    total = np.bincount(classes[:count], values[:count], size) + _NEIGHBOURS * values[:count].mean()
    usual = total / (np.bincount(classes[:count], minlength=size) + _NEIGHBOURS)
    return values / np.maximum(usual, _ROUNDING)[classes]


def _significant(own: Array, new: Array) -> Array:
    p_values = 1 - np.sort(own).searchsorted(new - _ROUNDING) / (len(own) + 1)
    ordered = np.sort(p_values)
    passed = ordered <= _FALSE_SHARE * np.arange(1, len(new) + 1) / len(new)
    return p_values <= ordered[passed].max(initial=0)
