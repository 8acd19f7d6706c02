"""Whether a change of class shares is all that happened."""

import numpy as np

from dacli.core.arrays import Array
from dacli.features.statistics import mean_and_deviation
from dacli.methods.base import Task
from dacli.numerics.kernels import evenly_spaced

_NOISE_DEVIATIONS = 5.0
_NOISE_ROWS = 200


def explained_share(task: Task, shares: Array) -> float:
    """Return how much of the mean's squared move the source's classes explain, mixed by `shares`.

    What sampling noise could cause counts as explained, so pure label shift gives 1.
    """
    source = task.source
    source_mean, source_deviation = mean_and_deviation(source.rows)
    target_mean, target_deviation = mean_and_deviation(task.target)
    spread = np.maximum(source_deviation, target_deviation)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 0)
    moved, missed = (
        np.sum(((target_mean - mean) * scale) ** 2)
        for mean in (source_mean, shares @ source.class_means())
    )
    # The squared length of the noise is a chi-square, whose spread depends on the correlations.
    sample = source.rows[evenly_spaced(np.arange(len(source.y)), _NOISE_ROWS)]
    sample = (sample - source_mean) * scale
    products = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    most = np.count_nonzero(scale) + _NOISE_DEVIATIONS * np.sqrt(2 * np.mean(products**2))
    beyond = missed - most * (1 / len(task.target) + np.sum(shares**2 / source.counts()))
    return 1.0 if beyond <= 0 else float(max(1 - missed / moved, 0))
