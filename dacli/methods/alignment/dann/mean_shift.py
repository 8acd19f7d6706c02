"""Whether the target's mean has moved, and whether other class shares could have moved it."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.methods.alignment.dann.inputs import Inputs

# Keeps a fold from having no weight at all.
_LEAST_SHARE = 1e-6


@dataclass(frozen=True)
class MeanShift:
    unexplained: bool = False
    """The mean has moved to where no class shares put it."""
    class_weights: Array | None = None
    """Those that give the source the target's mean, if it has moved and there are any."""


def mean_shift(inputs: Inputs) -> MeanShift:
    """Compare the target's mean with mixtures of the source's class means.

    The means may differ by what sampling explains: a squared distance within four standard
    deviations of its expectation.
    """
    source, target = inputs.source.split.x[0].astype(float), inputs.target.split.x[0]
    one_hot = inputs.one_hot
    shares = one_hot.mean(axis=0, dtype=float)
    means = one_hot.T @ source / (len(source) * shares[:, None])
    center, target_mean = source.mean(axis=0), target.mean(axis=0, dtype=float)
    change = np.linalg.lstsq((means - center).T, target_mean - center, rcond=1e-6)[0]
    fitted = np.maximum(shares * (1 - change.sum()) + change, _LEAST_SHARE)
    fitted /= fitted.sum()
    within = (source - means[inputs.y]).var(axis=0)

    def fits(mix: Array) -> bool:
        noise = within * (np.sum(mix**2 / shares) / len(source) + 1 / len(target))
        miss = np.sum((target_mean - mix @ means) ** 2)
        return bool(miss <= noise.sum() + 4 * np.sqrt(2 * noise @ noise))

    if fits(shares):
        return MeanShift()
    return MeanShift(class_weights=fitted / shares) if fits(fitted) else MeanShift(unexplained=True)
