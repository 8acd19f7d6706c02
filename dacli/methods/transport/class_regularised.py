"""Transport that prefers each target sample to receive from one class."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.methods.base import Task
from dacli.methods.transport.mapping import BarycentricMapping
from dacli.methods.transport.rounds import couple_in_rounds
from dacli.methods.transport.shared import MOST_PAIRS_IN_ROUNDS, rounds_param
from dacli.numerics.transport import Coupling, Tolls


@dataclass(frozen=True, kw_only=True)
class ClassRegularised(BarycentricMapping):
    """As `ot-map`, with a penalty on target samples that receive from several classes.

    Assumption: the target is the source moved by a cheap transformation that keeps the classes
        apart, with the same class shares.
    Formula: the cost gains eta * mean_j sum_k sqrt(s_jk + smoothing), where s_jk is the share of
        class k in what target sample j receives. Each round solves with the tangent of this
        concave penalty at the last coupling.
    Reference: Courty, Flamary, Tuia and Rakotomamonjy, "Optimal Transport for Domain Adaptation",
        IEEE TPAMI 2017 (the Lp-L1 penalty, with p = 1/2).
    """

    name = "ot-class"
    most_pairs = MOST_PAIRS_IN_ROUNDS

    eta: float = param(
        1.0, "Weight of the penalty, relative to how much the costs differ.", ge=0, le=1e6
    )
    smoothing: float = param(0.1, "The share below which the penalty is about linear.", ge=1e-6)
    rounds: int = rounds_param()

    def _couple(self, task: Task) -> tuple[Coupling, dict[str, float]]:
        source = task.source
        solver = self.solver(task, self.batches(task))

        def solve(shares: Array | None) -> Coupling:
            if shares is None:
                return solver.solve()
            return solver.solve(Tolls(source.y, self.eta / 2 / np.sqrt(shares.T + self.smoothing)))

        coupling, _, details = couple_in_rounds(source, solve, self.rounds, self.tol)
        return coupling, details
