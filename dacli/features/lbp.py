"""Local binary patterns as Kanger (2023) defines them.

Each inner pixel gets eight entries, one per neighbour. Unlike the textbook operator, signs are
dropped and bits are not packed.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.params import Configurable, param
from dacli.core.rows import Folding, Rows, shared_foldings
from dacli.features.pictures import grey_range

NEIGHBOURS = ((-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))
"""(down, right), counterclockwise on screen from the top left."""

# Keeps rounding from turning a difference that equals the threshold into 0.
_TIE_MARGIN = 1e-9


@dataclass(frozen=True, kw_only=True)
class LocalPatterns(Configurable):
    """The differences between each pixel of a picture in [0, 1] and its eight neighbours."""

    name = "lbp"

    variant: str = param(
        "absolute", "The difference itself, or 0 and 1.", choices=("absolute", "binary")
    )
    threshold: float = param(0.1, "The least difference that is 1 in `binary`.", gt=0, le=1)

    def planes(self, pictures: Array) -> Array:
        """Turn grey levels (n, height, width) into float32 (n, 8, height - 2, width - 2)."""
        return _unfold(self._pairs(pictures), *pictures.shape[1:])

    def rows(self, pictures: Array) -> Rows:
        """Return the patterns as features, computed when they are read."""
        count, height, width = pictures.shape
        size = 4 * height * width

        def flat(compute: Callable[[Array], Array]) -> Callable[[Array], Array]:
            return lambda index: compute(pictures[index]).reshape(len(index), -1)

        places = _unfold(np.arange(size).reshape(1, 4, -1), height, width).ravel()
        folding = Folding(Rows(flat(self._pairs), count, (size,), np.float32), places)
        return Rows(flat(self.planes), count, (8, height - 2, width - 2), np.float32, folding)

    def _pairs(self, pictures: Array) -> Array:
        """Return (n, 4, pixels): each pixel's entries for the neighbours that come after it."""
        count, _, width = pictures.shape
        # Differences of the unscaled levels are exact, and in 8-bit pictures they are cheap.
        eight_bit = pictures.dtype == np.uint8
        levels = pictures.reshape(count, -1).astype(np.int16 if eight_bit else float)
        differences = np.zeros((count, 4, levels.shape[1]), levels.dtype)
        for plane, step in enumerate(_forward_steps(width)):
            np.subtract(levels[:, step:], levels[:, :-step], out=differences[:, plane, :-step])
        np.abs(differences, out=differences)

        span = grey_range(pictures)[1]
        if self.variant == "binary":
            cutoff = max(self.threshold - _TIE_MARGIN, self.threshold / 2) * span
            cutoff = np.ceil(cutoff).astype(np.int16) if eight_bit else cutoff
            return (differences >= cutoff).astype(np.float32)
        span = span.astype(np.float32) if eight_bit else span
        return (differences / span).astype(np.float32, copy=False)


def _unfold(pairs: Array, height: int, width: int) -> Array:
    count, steps = len(pairs), _steps(width)
    planes = np.empty((count, 8, height - 2, width - 2), pairs.dtype)
    for entries, step in zip(pairs.swapaxes(0, 1), _forward_steps(width), strict=True):
        # A pixel's entry for a neighbour is that neighbour's entry in the opposite direction.
        for plane, start in ((steps.index(step), width), (steps.index(-step), width - step)):
            inner = entries[:, start + 1 : start + 1 + (height - 2) * width]
            planes[:, plane] = inner.reshape(count, height - 2, width)[:, :, : width - 2]
    return planes


def distance_points(source: Rows, target: Rows) -> tuple[Array, Array]:
    """Return both as matrices for Euclidean distances, which patterns need only half of."""
    if foldings := shared_foldings([source, target]):
        factors = np.sqrt(foldings[0].totals())
        source, target = (each.rows.map(lambda chunk: chunk * factors) for each in foldings)
    return source.dense(), target.dense()


def _forward_steps(width: int) -> list[int]:
    return [step for step in _steps(width) if step > 0]


def _steps(width: int) -> list[int]:
    return [down * width + right for down, right in NEIGHBOURS]
