"""Whether the target could be the source with other class shares."""

import numpy as np

from dacli.core.arrays import Array
from dacli.methods.alignment.dann.inputs import Inputs

# Keeps a fold from having no weight at all.
_LEAST_SHARE = 1e-6


def explaining_weights(inputs: Inputs) -> Array | None:
    """Return class weights that give the source the target's mean, if it needs and has any.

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

    return fitted / shares if fits(fitted) and not fits(shares) else None
