"""Local binary patterns as Kanger (2023) defines them.

Each inner pixel gets eight entries, one per neighbour. Unlike the textbook operator, signs are
dropped and bits are not packed.
"""

from collections.abc import Iterator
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
        steps = _steps(width)
        for step, entries in self._pairs(pictures):
            # A pixel's entry for a neighbour is that neighbour's entry in the opposite direction.
            for plane, start in ((steps.index(step), width), (steps.index(-step), width - step)):
                inner = entries[:, start + 1 : start + 1 + (height - 2) * width]
                planes[:, plane] = inner.reshape(count, height - 2, width)[:, :, : width - 2]
        return planes

    def folded(self, pictures: Array) -> Array:
        """Return about half as many features, with the same Euclidean distances as the planes.

        Two inner pixels that are neighbours have the same entry. It stands here once, times sqrt 2.
        """
        count, height, width = pictures.shape
        is_inner = np.pad(np.ones((height - 2, width - 2), np.float32), 1).ravel()
        folded = np.empty((count, 4, height * width), np.float32)
        for plane, (step, entries) in enumerate(self._pairs(pictures)):
            np.multiply(entries, np.sqrt(is_inner + np.roll(is_inner, -step)), out=folded[:, plane])
        return folded.reshape(count, -1)

    def rows(self, pictures: Array) -> Rows:
        """Return the patterns as features, computed when they are read."""
        count, height, width = pictures.shape
        return _PatternRows(
            lambda index: self.planes(pictures[index]).reshape(len(index), -1),
            count,
            (8, height - 2, width - 2),
            np.float32,
            Rows(lambda i: self.folded(pictures[i]), count, (4 * height * width,), np.float32),
        )

    def _pairs(self, pictures: Array) -> Iterator[tuple[int, Array]]:
        """Yield four steps in a flat picture, with each pixel's entry for the one that far on."""
        count, _, width = pictures.shape
        # Differences of the unscaled levels are exact, and in 8-bit pictures they are cheap.
        eight_bit = pictures.dtype == np.uint8
        levels = pictures.reshape(count, -1).astype(np.int16 if eight_bit else float)
        span = grey_range(pictures)[1].reshape(count, 1)
        cutoff = max(self.threshold - _TIE_MARGIN, self.threshold / 2) * span
        if eight_bit:
            span, cutoff = span.astype(np.float32), np.ceil(cutoff).astype(np.int16)

        differences = np.zeros_like(levels)
        for step in (step for step in _steps(width) if step > 0):
            np.subtract(levels[:, step:], levels[:, :-step], out=differences[:, :-step])
            np.abs(differences, out=differences)
            yield step, differences >= cutoff if self.variant == "binary" else differences / span


@dataclass(eq=False)
class _PatternRows(Rows):
    folded: Rows

    def take(self, chosen: Array) -> Rows:
        taken = super().take(chosen)
        return _PatternRows(
            taken.compute, taken.count, self.shape, self.dtype, self.folded.take(chosen)
        )


def distance_points(source: Rows, target: Rows) -> tuple[Array, Array]:
    """Return both as matrices for Euclidean distances, which patterns need only half of."""
    if isinstance(source, _PatternRows) and isinstance(target, _PatternRows):
        source, target = source.folded, target.folded
    return source.dense(), target.dense()


def _steps(width: int) -> list[int]:
    return [down * width + right for down, right in NEIGHBOURS]
