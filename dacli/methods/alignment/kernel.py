"""What the kernel methods share: rows of unit length, and a Gaussian kernel through landmarks."""

import warnings
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import Note
from dacli.core.memory import require_memory
from dacli.core.params import AUTO, param
from dacli.core.rows import Rows
from dacli.features.normalize import Step
from dacli.methods.base import Method
from dacli.numerics.kernels import Landmarks, evenly_spaced, gaussian
from dacli.numerics.neighbours import Points

# With fewer features than this, a row's length is too large a part of what it says.
_UNIT_WIDTH = 20


@dataclass(frozen=True, eq=False)
class GaussianColumns(Step):
    """A row's kernel with each landmark."""

    kind = "gaussian-columns"
    landmarks: Array
    deviation: float

    def apply(self, rows: Rows, domain: int) -> Rows:
        points = Points(self.landmarks)

        def compute(index: Array) -> Array:
            return gaussian(points.squared_distances(rows[index]), self.deviation)

        return Rows(compute, len(rows), (len(self.landmarks),), float)


@dataclass(frozen=True, kw_only=True)
class KernelMethod(Method):
    """A method on the rows of both domains together."""

    lengths: str = param(
        AUTO,
        "Scale rows to `unit` length, as the authors do, or `keep` their lengths; `auto` keeps "
        f"them below {_UNIT_WIDTH} features.",
        choices=(AUTO, "unit", "keep"),
    )
    width: float = param(
        0.7, "The Gaussian kernel's deviation, as a share of the median distance.", gt=0
    )
    landmarks: int = param(
        2500, "With more samples in all, the Gaussian kernel is taken with this many of them.", ge=1
    )

    def chosen_lengths(self, rows: Rows) -> str:
        if self.lengths != AUTO:
            return self.lengths
        return "unit" if rows.width >= _UNIT_WIDTH else "keep"

    def gaussian_columns(self, rows: Rows) -> GaussianColumns:
        numbers = evenly_spaced(np.arange(len(rows)), self.landmarks)
        require_memory(
            8 * len(numbers) * (len(rows) + 4 * len(numbers)),
            f"{self.name}'s kernel of {len(rows):,} samples with {len(numbers):,} landmarks",
            "lower -p landmarks",
        )
        if len(numbers) < len(rows):
            warnings.warn(
                f"{self.name}: the kernel is approximated through {len(numbers):,} of the "
                f"{len(rows):,} samples; -p landmarks={len(rows)} makes it exact",
                Note,
                stacklevel=1,
            )
        points = rows[numbers].astype(float, copy=False)
        unit = Landmarks(evenly_spaced(points, 500)).unit
        return GaussianColumns(points, self.width * unit**0.5)
