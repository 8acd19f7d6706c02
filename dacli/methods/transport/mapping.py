"""A classifier trained on the source after it has been moved onto the target."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.methods.base import Adapted, Task
from dacli.methods.transport.shared import Transport, coupling_details
from dacli.numerics.transport import Coupling

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class BarycentricMapping(Transport):
    """Move each source sample to where optimal transport sends it, and train the classifier there.

    Assumption: as for `ot`, the target is the source moved by the cheapest transformation that
        fits, with the same class shares.
    Formula: x_i -> sum_j P_ij t_j / sum_j P_ij, where t_j are the target samples and the coupling
        P has uniform marginals and the least squared Euclidean cost.
    Reference: Courty, Flamary, Tuia and Rakotomamonjy, "Optimal Transport for Domain Adaptation",
        IEEE TPAMI 2017. `spread` is our addition.
    """

    name = "ot-map"

    spread: float = param(
        0.3,
        "Averaging shrinks the classes. Below this share of the target's variance within classes, "
        "the samples' own offsets from their class means make it up; 0 for plain barycentres.",
        ge=0,
        le=1,
    )

    def adapt(self, task: Task) -> Adapted:
        source, target = task.source, task.target
        coupling, details = self._couple(task)
        barycentres = coupling.carry_back(target.dense()).astype(target.dtype, copy=False)
        details, chosen = coupling_details(coupling) | details, self.chosen(task, coupling)
        del coupling  # Its memory is the classifier's now.
        moved = replace(source, rows=Rows.of(barycentres.reshape(-1, *target.shape)))
        if self.spread:
            moved = _spread_out(moved, source, target, self.spread)
        model = task.classifier.fit(moved, task.seed)
        aligned = moved.rows, target
        return Adapted(model.probabilities(target), model, details, chosen, aligned=aligned)

    def _couple(self, task: Task) -> tuple[Coupling, dict[str, float]]:
        """Return the coupling, and what else there is to tell of it."""
        return self.solver(task, self.batches(task)).solve(), {}


def _spread_out(moved: Labeled, source: Labeled, target: Rows, least: float) -> Labeled:
    """Keep the classes from shrinking to points, between which any feature seems to decide."""
    moved_means, source_means = moved.class_means(), source.class_means()
    centre = moved.shares() @ moved_means
    between = moved.shares() @ np.square(moved_means - centre).sum(axis=1)
    whole = _variance(target, centre[None], np.zeros(len(target), np.intp))
    lacking = least * (whole - between) - _variance(moved.rows, moved_means, moved.y)
    at_hand = _variance(source.rows, source_means, source.y)
    if lacking <= 0 or at_hand <= _ROUNDING * whole:
        return moved
    factor = np.sqrt(lacking / at_hand)

    def compute(index: Array) -> Array:
        offsets = source.rows[index] - source_means[source.y[index]]
        return (moved.rows[index] + factor * offsets).astype(target.dtype)

    return replace(moved, rows=Rows(compute, len(source.y), target.shape, target.dtype))


def _variance(rows: Rows, centres: Array, groups: Array) -> float:
    """Return the rows' mean squared distance from the centres of their groups."""
    sums = rows.stream(lambda chunk, span: np.square(chunk - centres[groups[span]]).sum())
    return float(sum(sums)) / len(rows)
