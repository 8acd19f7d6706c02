"""Axes along which the samples spread widely and the domains' means lie close."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.features.normalize import Project, Standardize, Step, UnitLength
from dacli.features.statistics import mean_and_deviation
from dacli.methods.alignment.kernel import KernelMethod
from dacli.methods.alignment.mapped import classified, mapped
from dacli.methods.base import Adapted, Task
from dacli.numerics.eigen import best_ratio_axes, leading_eigenpairs
from dacli.numerics.principal import RowSpace
from dacli.numerics.products import column_gram


@dataclass(frozen=True)
class Basis:
    """The rows of the kernel matrix, in the fewest coordinates that hold them."""

    coordinates: Array
    """(samples, r)."""
    steps: Callable[[Array], list[Step]]
    """From axes (r, k) to the steps that take any row to its place on them."""
    copies: float = 1.0
    """How many columns of the kernel matrix each coordinate stands for."""


@dataclass(frozen=True, kw_only=True)
class ComponentMethod(KernelMethod):
    """The settings that TCA and JDA share."""

    dim: int = param(30, "Components to keep; at most the rank of the data.", ge=1)
    reg: float = param(
        1.0, "Ridge on the components; a smaller one matches the means more closely.", gt=0
    )
    kernel: str = param(
        "none",
        "Work on the features themselves, or on their linear or Gaussian kernel.",
        choices=("none", "linear", "rbf"),
    )

    @property
    def is_gaussian(self) -> bool:
        return self.kernel == "rbf"


class Components:
    """The eigenproblem of one task, prepared for any MMD matrix."""

    def __init__(self, method: ComponentMethod, task: Task) -> None:
        self._method, self._task = method, task
        self._lengths = method.chosen_lengths(task.target)
        self._rescale: list[Step] = [UnitLength(2)] if self._lengths == "unit" else []
        rows = mapped(Rows.stack([task.source.rows, task.target]), self._rescale)
        self._basis = self._gaussian(rows) if method.is_gaussian else self._linear(rows.dense())
        coordinates = self._basis.coordinates
        self._scatter = column_gram(coordinates, coordinates.mean(axis=0))
        self._spread = _spread(task.source.rows)

    def axes(self, discrepancy: Array) -> Array:
        """Return the components for the MMD matrix V V', given V."""
        gaps = (discrepancy.T @ self._basis.coordinates).T
        ridge = self._method.reg / self._basis.copies
        return best_ratio_axes(self._scatter, gaps, ridge, self._method.dim)

    def labels(self, axes: Array) -> Array:
        """Return what the task's classifier predicts for the target on these components."""
        source, target, _ = self._features(axes)
        return classified(self._task, source, target, [], {}).probabilities.argmax(axis=1)

    def adapted(self, axes: Array) -> Adapted:
        """Return the same as a method's answer, with a model that takes any row."""
        source, target, restore = self._features(axes)
        steps = [*self._rescale, *self._basis.steps(axes), *self._rescale, restore]
        chosen = {"dim": axes.shape[1], "lengths": self._lengths}
        return classified(self._task, source, target, steps, chosen)

    def _features(self, axes: Array) -> tuple[Rows, Rows, Step]:
        """Return both domains on the components, and the step that gave them the source's spread.

        A classifier's penalty is meant for features of the size that it is usually given.
        """
        x = mapped(Rows.of(self._basis.coordinates @ axes), self._rescale).dense()
        source, target = map(Rows.of, np.split(x, [len(self._task.source.y)]))
        scale = _spread(source) / self._spread if self._spread else 1.0
        restore = Standardize(source.dense().mean(axis=0, keepdims=True), np.full((1, 1), scale))
        return mapped(source, [restore]), mapped(target, [restore]), restore

    def _gaussian(self, rows: Rows) -> Basis:
        columns = self._method.gaussian_columns(rows, self._task.seed)
        kernel = mapped(rows, [columns]).dense()
        origin = np.zeros(kernel.shape[1])
        copies = len(kernel) / len(origin)
        return Basis(kernel, lambda axes: [columns, Project(origin, axes)], copies)

    def _linear(self, x: Array) -> Basis:
        """With x = U S V', the kernel x x' is U S^2 in the basis U, which keeps lengths."""
        # Rows of unit length are directions from the origin, which therefore stays where it is.
        center = np.zeros(x.shape[1]) if self._rescale else x.mean(axis=0, dtype=float)
        plain = self._method.kernel == "none"
        if x.shape[1] > len(x):
            space = RowSpace.of(x, center)
            gains = space.lengths ** (0 if plain else 1)
            return Basis(
                space.coordinates * gains,
                lambda axes: [Project(center, space.lift(gains[:, None] * axes))],
            )
        if plain:
            return Basis(x - center, lambda axes: [Project(center, axes)])
        squares, vectors = leading_eigenpairs(column_gram(x, center))
        root = vectors * np.sqrt(squares)
        return Basis((x - center) @ root, lambda axes: [Project(center, root @ axes)])


def _spread(rows: Rows) -> float:
    """Return the root mean square distance of the rows from their mean."""
    return float(np.linalg.norm(mean_and_deviation(rows)[1]))
