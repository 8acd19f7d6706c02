"""The parameters and the results that the transport methods have in common."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.features.lbp import distance_points
from dacli.methods.base import Method, Task
from dacli.numerics.transport import DEFAULT_TOL, AnySolver, Batches, Coupling, solver_for

MOST_PAIRS_IN_ROUNDS = 2e8
"""A larger kernel is not kept, so every round would pass over the costs several times."""

_LEAST_PROBABILITY = 1e-6
"""Some classifiers rule a class out altogether, which must not cost infinitely much."""


def reg_param(exact: bool = True) -> float | None:
    zero = "0 is the exact problem, and " if exact else ""
    return param(
        None,
        f"Entropic weight as a share of the mean cost; {zero}`auto` follows how much the costs "
        "differ.",
        ge=0 if exact else None,
        gt=None if exact else 0,
    )


@dataclass(frozen=True, kw_only=True)
class Transport(Method):
    """A method that couples the source with the target."""

    most_pairs: ClassVar[float] = 4e9
    """Up to this many pairs of samples, it couples the whole domains unless told otherwise."""
    automatic_batch: ClassVar[int] = 4000

    reg: float | None = reg_param()
    tol: float = param(DEFAULT_TOL, "Bound on the L1 error of both marginals together.", gt=0)
    batch: float | None = param(
        None,
        "Couple batches of at most this many samples a side, which approximates; 0 couples the "
        "whole domains, and so does `auto` unless they are very large.",
        ge=0,
    )

    def batches(self, task: Task) -> Batches | None:
        """Deal the batches, and say so, unless the domains are coupled whole."""
        source, target, size = task.source, task.target, self._batch_size(task)
        if not 0 < size < max(len(source.y), len(target)):
            return None
        batches = Batches.dealt(*distance_points(source.rows, target), source.y, size, task.seed)
        add_note(
            f"the domains were coupled in {len(batches.pairs):,} batches of up to {size:,} samples "
            "a side, which approximates; -p batch=0 couples them whole, and takes longer"
        )
        return batches

    def solver(
        self, task: Task, batches: Batches | None, weights: Array | None = None
    ) -> AnySolver:
        clouds = distance_points(task.source.rows, task.target)
        return solver_for(*clouds, self.reg, self.tol, weights, batches)

    def chosen(self, task: Task, coupling: Coupling) -> dict[str, Any]:
        return {"reg": coupling.reg, "batch": self._batch_size(task)}

    def _batch_size(self, task: Task) -> int:
        if self.batch is not None:
            return max(math.ceil(self.batch), 2) if self.batch else 0
        return self.automatic_batch * (len(task.source.y) * len(task.target) > self.most_pairs)


def rounds_param() -> int:
    return param(10, "The most couplings to solve; it stops when the labels settle.", ge=1)


def label_losses(model: Model, rows: Rows) -> Array:
    """Return (classes, rows): the model's log loss if that row had that class."""
    return -np.log(np.maximum(model.probabilities(rows), _LEAST_PROBABILITY)).T


def coupling_details(coupling: Coupling) -> dict[str, float]:
    return {"distance": coupling.distance, "marginal_error": coupling.marginal_error}
