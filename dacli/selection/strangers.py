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
_MOST_ROWS = 3000
_NEIGHBOURS = 3
_FALSE_SHARE = 0.1
_FAR = 2.0
"""Times the oddest source row's distance. A lone row cannot be significant, but it can be this."""


@dataclass(frozen=True)
class Strangers:
    rows: Array
    """The strangest first."""
    distances: Array
    """To their nearest source rows, as multiples of what is usual for those rows' class."""
    classes: Array
    """Of the nearest source row."""

    @staticmethod
    def of(source: Labeled, target: Array) -> "Strangers":
        """Compare each target row's distance with those of source rows from one another.

        The ranks are conformal p-values, and Benjamini and Hochberg's rule keeps false alarms to
        about a tenth of the rows named (Bates et al. 2023).
        """
        # Copies would make source rows seem nearer to one another than new rows can be.
        distinct = np.unique(row_fingerprints(source.rows.dense()), return_index=True)[1]
        source = source.take(np.sort(distinct)) if len(distinct) > 1 else source
        source = source.take(source.thinned(_MOST_ROWS, least=_NEIGHBOURS + 1))
        known, new = _coordinates(source.rows.dense(), target)
        count = min(_NEIGHBOURS, len(known) - 1)

        def reach(x: Array, skipped: int) -> tuple[Array, Array]:
            near = nearest(known, Rows.of(x), count + skipped)[:, skipped:]
            lengths = [np.linalg.norm(x - known[each], axis=1) for each in near.T]
            return np.mean(lengths, axis=0), source.y[near[:, 0]]

        (own, own_class), (far, classes) = reach(known, 1), reach(new, 0)
        # A rare class borrows from the others what is usual.
        usual = np.bincount(own_class, own, len(source.classes)) + _NEIGHBOURS * own.mean()
        usual /= np.bincount(own_class, minlength=len(usual)) + _NEIGHBOURS
        usual = np.maximum(usual, 0.01)
        own, far = np.sort(own / usual[own_class]), far / usual[classes]

        order = np.argsort(-far, kind="stable")
        # Rounding leaves copies of a row a hair apart.
        p_values = 1 - own.searchsorted(far[order] - 0.01) / (len(own) + 1)
        passed = p_values <= _FALSE_SHARE * np.arange(1, len(far) + 1) / len(far)
        passed |= far[order] > _FAR * max(own[-1], 1)
        rows = order[: np.flatnonzero(passed).max(initial=-1) + 1]
        return Strangers(rows, far[rows], classes[rows])


def _coordinates(source: Array, target: Array) -> tuple[Array, Array]:
    """Return both along the leading axes and, last, by their distance from those."""
    both = np.concatenate([source, evenly_spaced(target, _MOST_ROWS)]).clip(-FARTHEST, FARTHEST)
    center, axes = quick_principal_axes(both, min(_AXES, both.shape[1]))
    center, axes = center.astype(source.dtype), axes.astype(source.dtype)

    def place(x: Array) -> Array:
        along = (x - center) @ axes
        return np.column_stack([along, np.linalg.norm(x - center - along @ axes.T, axis=1)])

    return Rows.of(source).apply(place), Rows.of(target).apply(place)
