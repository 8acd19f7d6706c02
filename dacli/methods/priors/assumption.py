"""Whether a change of class shares is all that happened."""

import warnings

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import Note
from dacli.features.statistics import mean_and_deviation
from dacli.methods.base import Task

_BEYOND_NOISE = 8.0
_MOST_UNEXPLAINED = 0.25


def note_other_shift(task: Task, shares: Array) -> None:
    """Warn if source classes mixed by `shares` miss the target's mean by more than chance."""
    source = task.source
    source_mean, source_deviation = mean_and_deviation(source.rows)
    target_mean, target_deviation = mean_and_deviation(task.target)
    spread = np.maximum(source_deviation, target_deviation)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    moved, missed = (
        np.sum(((target_mean - mean) * scale) ** 2)
        for mean in (source_mean, shares @ source.class_means())
    )
    noise = np.count_nonzero(scale) * (1 / len(task.target) + np.sum(shares**2 / source.counts()))
    if missed > max(_BEYOND_NOISE * noise, _MOST_UNEXPLAINED * moved):
        warnings.warn(
            f"these shares explain {1 - missed / max(moved, missed):.0%} of how the features' mean "
            "moved, so the classes themselves have changed, and the estimated shares cannot be "
            "trusted; give -p priors if you know them",
            Note,
            stacklevel=1,
        )
