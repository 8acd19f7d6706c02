"""The default `reg`.

A share of the mean cost cannot suit all data: a gap between the clouds raises that mean and leaves
the best plan as it is, and in many dimensions costs differ by little of it. So eps follows the part
of the cost that tells one plan from another.
"""

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.transport.gains import Gains

_SHARE = 1 / 3
_SAMPLE = 200
_LEAST_SHARE_OF_LARGEST = 1e-9


def cost_scale(gains: Gains) -> float:
    """Return the mean size of the doubly centred cost, in squared units; it is never zero."""
    if gains.largest == 0:
        return 1.0
    sample = gains.block(_typical(gains.source_norms), _typical(gains.target_norms))
    sample = sample - sample.mean(axis=0, dtype=float)
    size = np.abs(sample - sample.mean(axis=1, keepdims=True)).mean()
    return float(max(size, _LEAST_SHARE_OF_LARGEST * gains.largest / _SHARE))


def automatic_reg(gains: Gains, scale: float) -> float:
    """Return the `reg` whose eps is a third of the cost's scale."""
    if gains.largest == 0:
        return 1.0
    # Short enough to be typed again.
    return float(f"{_SHARE * scale / (gains.spread + gains.gap):.3g}")


def _typical(norms: Array) -> Array:
    """Pick points at all distances from the centre, but for the farthest hundredth."""
    kept = len(norms) - (len(norms) + 80) // 100
    return evenly_spaced(norms.argsort()[:kept], _SAMPLE)
