"""Local binary patterns as Kanger (2023) defines them.

Each inner pixel gets eight entries, one per neighbour. Unlike the textbook operator, signs are
dropped and bits are not packed.
"""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.params import Configurable, param
from dacli.core.rows import Rows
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
        count, height, width = pictures.shape
        planes = np.empty((count, 8, height - 2, width - 2), np.float32)
        # Differences of the unscaled levels are exact, and in 8-bit pictures they are cheap.
        eight_bit = pictures.dtype == np.uint8
        levels = pictures.reshape(count, -1).astype(np.int16 if eight_bit else float)
        span = grey_range(pictures)[1].reshape(count, 1)
        cutoff = max(self.threshold - _TIE_MARGIN, self.threshold / 2) * span
        if eight_bit:
            span, cutoff = span.astype(np.float32), np.ceil(cutoff).astype(np.int16)

        steps = [down * width + right for down, right in NEIGHBOURS]
        differences = np.zeros_like(levels)
        for step in (step for step in steps if step > 0):
            np.subtract(levels[:, step:], levels[:, :-step], out=differences[:, :-step])
            np.abs(differences, out=differences)
            entries = differences >= cutoff if self.variant == "binary" else differences / span
            # A pixel's entry for a neighbour is that neighbour's entry in the opposite direction.
            for plane, start in ((steps.index(step), width), (steps.index(-step), width - step)):
                inner = entries[:, start + 1 : start + 1 + (height - 2) * width]
                planes[:, plane] = inner.reshape(count, height - 2, width)[:, :, : width - 2]
        return planes

    def rows(self, pictures: Array) -> Rows:
        """Return the patterns as features, computed when they are read."""
        count, height, width = pictures.shape
        return Rows(
            lambda index: self.planes(pictures[index]).reshape(len(index), -1),
            count,
            (8, height - 2, width - 2),
            np.float32,
        )
