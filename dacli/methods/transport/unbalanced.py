"""Transport in which the source need not send all it has."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.methods.base import Adapted, Task
from dacli.methods.transport.rounds import couple_in_rounds
from dacli.methods.transport.shared import (
    MOST_PAIRS_IN_ROUNDS,
    Transport,
    coupling_details,
    label_losses,
    reg_param,
    rounds_param,
)
from dacli.methods.weighting.tempering import effective_size
from dacli.numerics.graph import other_neighbours
from dacli.numerics.transport import Batches, Coupling, ExactSolver, Relaxation, Tolls

_LEAST_SAVING = 0.1
"""Of the mean squared move. A translation that saves less mostly mimics other class shares."""


@dataclass(frozen=True, kw_only=True)
class UnbalancedTransport(Transport):
    """Carry the labels across a coupling that may use some source samples more than others.

    Assumption: each target class lies near its source class, after one translation of the whole
        target. Class shares may differ, and the target may lack classes.
    Formula: minimise sum_ij P_ij C_ij + rho KL(row sums of P | uniform), where every target sample
        receives the same mass. C_ij = |x_i + b - t_j|^2 - h_i - alpha log p(y_i | t_j - b), with
        the translation b, the source model p, and the mean squared distance h_i from x_i to its
        neighbours. Then p(k | target j) is the share of class k in what j receives.
    Reference: Chizat, Peyre, Schmitzer and Vialard, "Scaling Algorithms for Unbalanced Optimal
        Transport Problems", 2018; the label loss follows Fatras, Sejourne, Courty and Flamary,
        ICML 2021. b and h are our additions.
    """

    name = "ot-unbalanced"
    most_pairs = MOST_PAIRS_IN_ROUNDS

    reg: float | None = reg_param(exact=False)
    rho: float = param(
        0.3,
        "How firmly source samples keep equal masses, relative to how much the costs differ; a "
        "large one gives balanced transport.",
        gt=0,
        le=1e9,
    )
    alpha: float = param(
        2.0, "Weight of the source model's loss, relative to the same.", ge=0, le=1e6
    )
    translation: str = param(
        "auto",
        "Estimate one together with the class shares (`free`), or take `none`; `auto` keeps it if "
        "it makes the moves clearly shorter.",
        choices=("auto", "free", "none"),
    )
    neighbours: int = param(
        5,
        "How many give a source sample's discount, which keeps central samples from taking all "
        "the mass; 0 for none.",
        ge=0,
    )
    rounds: int = rounds_param()

    def adapt(self, task: Task) -> Adapted:
        rows, batches = task.source.rows, self.batches(task)
        discounts = np.empty(len(rows))
        for part in batches.sources if batches else [np.arange(len(rows))]:
            discounts[part] = _spacings(rows.take(part) if batches else rows, self.neighbours)
        if self.translation != "auto":
            return self._fit(task, batches, discounts, self.translation)[0]
        moved, cost_left = self._fit(task, batches, discounts, "free")
        unmoved, cost = self._fit(task, batches, discounts, "none")
        return moved if cost_left < (1 - _LEAST_SAVING) * cost else unmoved

    def _fit(
        self, task: Task, batches: Batches | None, discounts: Array, translation: str
    ) -> tuple[Adapted, float]:
        """Return the answer, and the mean squared move that is left after the translation."""
        source, target, free = task.source, task.target, translation == "free"
        solver = self.solver(task, batches)
        assert not isinstance(solver, ExactSolver)
        class_means = source.class_means()
        target_mean = target.dense().mean(axis=0, dtype=float)
        # Where all points are equal, the means still differ by their rounding.
        length = max(solver.length, float(np.spacing(np.abs(target_mean).max())))
        shift, surcharges = np.zeros(target.width), np.zeros(len(source.y))
        moved_back = target.map(lambda x: x - shift)

        def solve(shares: Array | None) -> Coupling:
            if free:
                priors = source.shares() if shares is None else shares.mean(axis=0)
                centre = priors @ class_means
                shift[:] = target_mean - centre
                # On average over the target, |x + b - t|^2 is this - |b|^2 + |x - t|^2.
                surcharges[:] = source.rows.apply(lambda x: 2 * (x - centre) @ shift)
            tolls = None
            if self.alpha:
                tolls = Tolls(source.y, self.alpha * label_losses(task.source_model, moved_back))
            row_costs = (surcharges - discounts) / length / length
            return solver.solve(tolls, Relaxation(self.rho, row_costs))

        rounds = self.rounds if free else 1
        coupling, shares, details = couple_in_rounds(source, solve, rounds, self.tol)
        weights = len(source.y) * coupling.source_masses
        found = {
            "target_shares": dict(zip(source.classes, shares.mean(axis=0).tolist(), strict=True)),
            "effective_sample_size": effective_size(weights),
            "translation_length": float(np.linalg.norm(shift)),
        }
        adapted = Adapted(
            shares,
            details=coupling_details(coupling) | details | found,
            chosen=self.chosen(task, coupling) | {"translation": translation},
            weights=weights,
        )
        # A translated answer lets go of its coupling, whose memory the other fit needs.
        if free:
            adapted = replace(adapted, aligned=(source.rows, moved_back))
        else:
            adapted = replace(adapted, carry=coupling.carry)
        saving = float(shift @ shift - coupling.source_masses @ surcharges)
        return adapted, coupling.distance**2 - saving


def _spacings(rows: Rows, count: int) -> Array:
    """Return each row's mean squared distance to its nearest others.

    In many dimensions it is mostly the row's own noise, which lengthens all its moves alike.
    """
    if not count or len(rows) == 1:
        return np.zeros(len(rows))
    points = rows.dense()
    neighbours = other_neighbours(points, count)

    def measure(chunk: Array, span: slice) -> Array:
        gaps = (np.subtract(chunk, points[row], dtype=float) for row in neighbours[span].T)
        return np.mean([np.vecdot(gap, gap) for gap in gaps], axis=0)

    return np.concatenate(list(rows.stream(measure)))
