"""Transport of features and labels together."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.methods.base import Adapted, Task
from dacli.methods.transport.rounds import couple_in_rounds
from dacli.methods.transport.shared import (
    MOST_PAIRS_IN_ROUNDS,
    Transport,
    coupling_details,
    label_losses,
    rounds_param,
)
from dacli.numerics.transport import Coupling, Tolls

_LEAST_SHARE = 0.01


@dataclass(frozen=True, kw_only=True)
class JointDistribution(Transport):
    """Train a classifier on the target whose labels make it cheapest to reach from the source.

    Assumption: features and labels move together by a cheap transformation, the class shares stay
        the same, and the classifier can tell the target's classes apart.
    Formula: minimise sum_ij P_ij (|x_i - t_j|^2 - alpha log f(y_i | t_j)), in turn over the
        coupling P with uniform marginals and over the classifier f.
    Reference: Courty, Flamary, Habrard and Rakotomamonjy, "Joint Distribution Optimal
        Transportation for Domain Adaptation", NeurIPS 2017.
    """

    name = "jdot"
    most_pairs = MOST_PAIRS_IN_ROUNDS

    alpha: float = param(
        1.0, "Weight of the label loss, relative to how much the costs differ.", ge=0, le=1e6
    )
    rounds: int = rounds_param()

    def adapt(self, task: Task) -> Adapted:
        source = task.source
        solver = self.solver(task, self.batches(task))

        def solve(shares: Array | None) -> Coupling:
            if shares is None:
                return solver.solve()
            losses = label_losses(_trained(task, shares), task.target)
            return solver.solve(Tolls(source.y, self.alpha * losses))

        coupling, shares, details = couple_in_rounds(source, solve, self.rounds, self.tol)
        model = _trained(task, shares)
        return Adapted(
            model.probabilities(task.target),
            model,
            coupling_details(coupling) | details,
            self.chosen(task, coupling),
            carry=coupling.carry,
        )


def _trained(task: Task, shares: Array) -> Model:
    """Train on the target's rows, each once per class that it received, weighted by that share.

    Only the heaviest pairs of row and class are kept, about as many as an exact plan can have, so
    that the data does not grow with the number of classes.
    """
    most = min(len(task.source.y) + len(shares), shares.size)
    kept = shares >= max(np.partition(shares, -most, axis=None)[-most], _LEAST_SHARE)
    kept[np.arange(len(shares)), shares.argmax(axis=1)] = True
    kept[shares.argmax(axis=0), np.arange(shares.shape[1])] = True
    rows, classes = np.nonzero(kept)
    # Some classifiers are much slower with weights, even with equal ones.
    weights = shares[kept].clip(min=_LEAST_SHARE) if shares[kept].min() < 1 - _LEAST_SHARE else None
    data = Labeled(task.target.take(rows), classes, task.source.classes, weights)
    return task.classifier.fit(data, task.seed)
