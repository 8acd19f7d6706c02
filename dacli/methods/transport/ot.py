"""Label propagation over an optimal coupling."""

from dataclasses import dataclass

from dacli.core.params import param
from dacli.methods.base import Adapted, Task
from dacli.methods.priors.estimators import ESTIMATORS
from dacli.methods.priors.shares import TargetShares, estimated_shares, given_shares
from dacli.methods.transport.shared import Transport, coupling_details


@dataclass(frozen=True, kw_only=True)
class OptimalTransport(Transport):
    """Match source and target samples at the least cost, and carry the labels across.

    Assumption: the target is the source moved by the cheapest transformation that fits (a
        translation is one, a reflection is not), with the same class shares. Where the shares
        differ it does harm, because it gives the target those of the source, unless `priors` says
        otherwise.
    Formula: p(k | target j) = sum_i p(k | source i) P_ij / sum_i P_ij, where the coupling P has
        uniform marginals and the least squared Euclidean cost.
    Reference: MIT 6.7900 lecture notes on domain adaptation, 2024.
    """

    name = "ot"
    # No classifier smooths its labels afterwards, so it needs more senders for each target sample.
    automatic_batch = 12_000

    propagate: str = param(
        "model",
        "Carry the source model's probabilities, or the source labels.",
        choices=("model", "labels"),
    )
    priors: str = param(
        "source",
        "The target's class shares: those of the `source`, LABEL:SHARE,..., or estimated by `em` "
        "or `bbse` as in label-shift.",
    )

    def adapt(self, task: Task) -> Adapted:
        source, found = task.source, self._target_shares(task)
        weights = found.row_weights(source) if found else None
        coupling = self.solver(task, self.batches(task), weights).solve()
        if self.propagate == "labels":
            beliefs = source.one_hot()
        else:
            beliefs = (found.model(task) if found else task.source_model).probabilities(source.rows)
        return Adapted(
            coupling.carry(beliefs),
            details=coupling_details(coupling) | (found.details(source) if found else {}),
            chosen=self.chosen(task, coupling),
            weights=weights,
            carry=coupling.carry,
        )

    def _target_shares(self, task: Task) -> TargetShares | None:
        if self.priors in ESTIMATORS:
            return estimated_shares(task, self.priors, task.source_model.probabilities(task.target))
        return None if self.priors == "source" else given_shares(task, self.priors)
