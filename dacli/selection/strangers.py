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
_COMPANY_POWER, _MOST_COMPANY = 1.5, 5.0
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
        others = evenly_spaced(_distinct(target), _MOST_ROWS)
        x = _coordinates(source.rows[kept], target, others)
        own, new = _reach(x[:count], x[:count], 1), _reach(x[:count], x[count:], 0)
        apart, near = (np.concatenate(pair) for pair in zip(own, new, strict=True))
        scores = distances = _as_usual(apart, y[near], count)
        if by_company:
            pooled = np.concatenate([x[:count], x[count + others]])
            company = (apart / np.maximum(_reach(pooled, x, 1)[0], 1e-9)).clip(1, _MOST_COMPANY)
            scores = _as_usual(apart * company**_COMPANY_POWER, y[near], count)
        named = _significant(scores[:count], scores[count:])
        named |= distances[count:] > _FAR * max(distances[:count].max(), 1)
        rows = np.flatnonzero(named)
        rows = rows[np.argsort(-distances[count + rows], kind="stable")]
        return Strangers(rows, distances[count + rows], y[near[count + rows]])


def _distinct(x: Array) -> Array:
    """Return row numbers without copies, which would seem nearer than any new row can be."""
    return np.sort(np.unique(row_fingerprints(x), return_index=True)[1])


def _coordinates(source: Array, target: Array, others: Array) -> Array:
    """Return all rows along the leading axes and, last, by their distance from those."""
    both = np.concatenate([source, target[others]]).clip(-FARTHEST, FARTHEST)
    center, axes = quick_principal_axes(both, min(_AXES, both.shape[1]))
    center, axes = center.astype(source.dtype), axes.astype(source.dtype)

    def place(x: Array) -> Array:
        along = (x - center) @ axes
        return np.column_stack([along, np.linalg.norm(x - center - along @ axes.T, axis=1)])

    return Rows.stack([Rows.of(source), Rows.of(target)]).apply(place)


def _reach(points: Array, x: Array, skipped: int) -> tuple[Array, Array]:
    """Return each row's mean distance to its nearest points, and the nearest one."""
    near = nearest(points, Rows.of(x), min(_NEIGHBOURS, len(points) - 1) + skipped)[:, skipped:]
    return np.mean([np.linalg.norm(x - points[each], axis=1) for each in near.T], 0), near[:, 0]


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
