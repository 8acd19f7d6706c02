"""The target risk measured on drawn rows, as a check of the exact figure."""

from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.core.progress import progress
from dacli.scm.model import CausalModel
from dacli.scm.moments import LinearFit

_VALUES_PER_CHUNK = 1 << 20


def measured_risks(
    model: CausalModel, fits: Sequence[LinearFit], count: int, random: np.random.Generator
) -> tuple[Array, Array]:
    """Return each fit's mean squared error on `count` target rows, and its standard error."""
    size = _VALUES_PER_CHUNK // (len(model.variables) + len(fits))
    starts = range(0, count, size)
    mean, square = np.zeros((2, len(fits)))
    with progress("Monte Carlo", len(starts)) as advance:
        for start in starts:
            x, y = model.draw(model.target, min(size, count - start), random)
            errors = np.reshape([(fit(x) - y) ** 2 for fit in fits], (len(fits), len(y)))
            mean += errors.sum(axis=1) / count
            square += np.sum(errors**2, axis=1) / count
            advance()
    return mean, np.sqrt(np.maximum(square - mean**2, 0) / (count - 1))
