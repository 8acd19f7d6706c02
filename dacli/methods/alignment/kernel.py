"""What the kernel methods share: rows of unit length, and a Gaussian kernel through landmarks."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.memory import require_memory
from dacli.core.params import AUTO, param
from dacli.core.rows import Rows
from dacli.features.normalize import Step
from dacli.methods.alignment.thinning import landmarks_note, thinned
from dacli.methods.base import Adapted, Method, Task
from dacli.numerics.kernels import Landmarks, evenly_spaced, gaussian
from dacli.numerics.neighbours import Points
from dacli.numerics.sketch import sketched

# With fewer features than this, a row's length is too large a part of what it says.
_UNIT_WIDTH = 20
_CHUNK_VALUES = 1 << 21
# The median distance is measured on this many rows, with at most this many columns.
_MEDIAN_ROWS, _MEDIAN_COLUMNS = 500, 4096


@dataclass(frozen=True, eq=False)
class GaussianColumns(Step):
    """A row's kernel with each landmark."""

    kind = "gaussian-columns"
    landmarks: Array
    deviation: float

    def apply(self, rows: Rows, domain: int) -> Rows:
        points = Points(self.landmarks)
        size = int(np.clip(_CHUNK_VALUES // rows.width, 16, points.chunk_size))

        def columns(chunk: Array) -> Array:
            return gaussian(points.squared_distances(chunk), self.deviation)

        def compute(index: Array) -> Array:
            return rows.take(index).apply(columns, size=size)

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
        0.7, "The Gaussian kernel's deviation, as a share of the median distance.", ge=1e-3, le=1e3
    )
    landmarks: int = param(
        2500, "With more samples in all, the Gaussian kernel is taken with this many of them.", ge=1
    )
    samples: int = param(
        10_000, "The Gaussian kernel is trained on about this many of a larger domain.", ge=2
    )

    @property
    def is_gaussian(self) -> bool:
        return True

    @abstractmethod
    def trained(self, task: Task) -> Adapted:
        """Label the target with a model that takes any row."""

    def adapt(self, task: Task) -> Adapted:
        some = thinned(task, self.samples) if self.is_gaussian else task
        adapted = self.trained(some)
        if some is task:
            return adapted
        assert adapted.model is not None
        probabilities = adapted.model.probabilities(task.target)
        beliefs = _beliefs(adapted.model, task.source.rows, len(task.source.classes))
        return replace(
            adapted, probabilities=probabilities, aligned=(beliefs, Rows.of(probabilities))
        )

    def chosen_lengths(self, rows: Rows) -> str:
        if self.lengths != AUTO:
            return self.lengths
        return "unit" if rows.width >= _UNIT_WIDTH else "keep"

    def gaussian_columns(self, rows: Rows, seed: int) -> GaussianColumns:
        numbers = evenly_spaced(np.arange(len(rows)), self.landmarks)
        require_memory(
            8 * len(numbers) * (len(rows) + 4 * len(numbers)),
            f"{self.name}'s kernel of {len(rows):,} samples with {len(numbers):,} landmarks",
            "lower -p landmarks",
        )
        if note := landmarks_note(len(numbers), len(rows)):
            add_note(note)
        some = rows.take(evenly_spaced(np.arange(len(rows)), _MEDIAN_ROWS))
        median = Landmarks(sketched(some, _MEDIAN_COLUMNS, seed)).unit ** 0.5
        return GaussianColumns(np.asarray(rows.take(numbers).dense(), float), self.width * median)


def _beliefs(model: Model, rows: Rows, classes: int) -> Rows:
    """Return the model's probabilities, computed only if a figure asks for them."""
    return Rows(lambda index: model.probabilities(rows.take(index)), len(rows), (classes,), float)
