"""Source and target in two dimensions, before and after a method."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.fitted import Fitted
from dacli.core.rows import Rows
from dacli.methods import Adapted, Task
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.principal import principal_axes
from dacli.numerics.sketch import sketched

_SHOWN = 600
_MOST_COLUMNS = 1024


@dataclass(frozen=True, eq=False)
class View(Fitted):
    """Some source samples, then some target samples."""

    kind = "view"
    before: Array
    """(samples, 2)."""
    after: Array
    own_space: bool
    """Whether `after` shows the method's own features rather than the axes of `before`."""
    in_target: Array
    codes: Array
    """A source sample's class, and the one that a target sample was given."""
    weights: Array

    @staticmethod
    def of(task: Task, adapted: Adapted) -> "View":
        source, count = task.source, len(task.source.y)
        rows = Rows.stack([source.rows, task.target])
        parts = np.split(np.arange(len(rows)), [count])
        shown = np.concatenate([evenly_spaced(part, _SHOWN) for part in parts])
        before = after = _plane(sketched(rows, _MOST_COLUMNS, task.seed), shown)
        if adapted.carry:
            after = np.concatenate([before[:count], adapted.carry(before[:count])])
        if adapted.aligned:
            after = _plane(sketched(Rows.stack(adapted.aligned), _MOST_COLUMNS, task.seed), shown)
        weights = np.ones(len(rows))
        weights[:count] = 1 if adapted.weights is None else adapted.weights
        codes = np.concatenate([source.y, adapted.probabilities.argmax(axis=1)])
        own_space = adapted.aligned is not None
        return View(
            before[shown], after[shown], own_space, shown >= count, codes[shown], weights[shown]
        )


def _plane(x: Array, shown: Array) -> Array:
    """Return two columns as they are, and more along the shown rows' principal axes.

    A missing second axis is all zeros.
    """
    if x.shape[1] > 2:
        center, axes = principal_axes(x[shown], 2)
        x = Rows.of(x).apply(lambda chunk: (chunk - center) @ axes)
    return np.pad(x.astype(float), [(0, 0), (0, 2 - x.shape[1])])
