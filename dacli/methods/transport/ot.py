"""Label propagation over an optimal coupling."""

from dataclasses import dataclass

from dacli.core.params import param
from dacli.methods.base import Adapted, Method, Task
from dacli.numerics.transport import DEFAULT_TOL, couple


@dataclass(frozen=True, kw_only=True)
class OptimalTransport(Method):
    """Match source and target samples at the least cost, and carry the labels across.

    Assumption: the target is the source moved by the cheapest transformation that fits (a
        translation is one, a reflection is not), with the same class shares. Where the shares
        differ it does harm, because it gives the target those of the source.
    Formula: p(k | target j) = sum_i p(k | source i) P_ij / sum_i P_ij, where the coupling P has
        uniform marginals and the least squared Euclidean cost.
    Reference: MIT 6.7900 lecture notes on domain adaptation, 2024.
    """

    name = "ot"

    reg: float | None = param(
        None,
        "Entropic weight as a share of the mean cost; 0 is the exact problem, and `auto` follows "
        "how much the costs differ.",
        ge=0,
    )
    tol: float = param(DEFAULT_TOL, "Bound on the L1 error of both marginals together.", gt=0)
    propagate: str = param(
        "model",
        "Carry the source model's probabilities, or the source labels.",
        choices=("model", "labels"),
    )

    def adapt(self, task: Task) -> Adapted:
        source = task.source
        coupling = couple(source.rows.dense(), task.target.dense(), reg=self.reg, tol=self.tol)
        if self.propagate == "labels":
            beliefs = source.one_hot()
        else:
            beliefs = task.source_model.probabilities(source.rows)
        details = {"distance": coupling.distance, "marginal_error": coupling.marginal_error}
        chosen = {"reg": coupling.reg}
        return Adapted(coupling.carry(beliefs), None, details, chosen, carry=coupling.carry)
