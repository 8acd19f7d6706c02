"""Reweighting by the target's class shares."""

from dataclasses import dataclass
from typing import Any

from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.params import AUTO, param
from dacli.methods.base import Adapted, Task
from dacli.methods.evidence import EvidenceFirst
from dacli.methods.priors.estimators import ESTIMATORS
from dacli.methods.priors.shares import TargetShares, estimated_shares, given_shares
from dacli.methods.shift.mixture import Mixture
from dacli.methods.shift.sample import Sample

_LEAST_EXPLAINED = 0.75


@dataclass(frozen=True, kw_only=True)
class LabelShift(EvidenceFirst):
    """Correct the source model's probabilities for the target's class shares.

    Assumption: only the class shares change, and each class looks as it did.
    Formula: pT(k | x) = p(k | x) q_k / s_k, normalised over k, for source shares s and target
        shares q. Where q is estimated, p is first calibrated on held-out source rows.
    Reference: Saerens et al. 2002 and Alexandari et al. 2020 (EM); Lipton et al. 2018 (BBSE).
    """

    name = "label-shift"

    priors: str = param(AUTO, "The target's shares as LABEL:SHARE,...; `auto` estimates them.")
    estimator: str = param(
        "em", "From calibrated probabilities, or from the confusion matrix.", choices=ESTIMATORS
    )

    def adapt(self, task: Task) -> Adapted:
        if self.priors != AUTO:
            given = given_shares(task, self.priors)
            return _corrected(task, given, given.details(task.source))
        plain = task.source_model.probabilities(task.target)
        found = estimated_shares(task, self.estimator, plain)
        if found is None:
            return Adapted(plain, task.source_model)
        explained = _explained(task, found.shares)
        details = found.details(task.source) | {"shift_explained": explained}
        if self.convinced(details["p_value"], "the class shares") and self._holds(explained):
            return _corrected(task, found, details)
        return Adapted(plain, task.source_model, details)

    def _holds(self, explained: float) -> bool:
        """Any other shift is mistaken for one of the shares, and correcting those does harm."""
        if explained >= _LEAST_EXPLAINED:
            return True
        insisted = self.significance == 1
        add_note(
            f"the estimated shares explain only {explained:.0%} of how the features' mean moved: "
            "the classes themselves have changed, and the estimate cannot be trusted"
            + (
                ""
                if insisted
                else "; the source model is kept (give -p priors if you know them; "
                "-p significance=1 adapts anyway)"
            )
        )
        return insisted


def _explained(task: Task, shares: Array) -> float:
    """What sampling could cause counts as explained, so pure label shift gives 1."""
    sample = Sample.of(task.source, task.target, task.seed)
    mixture = Mixture.of(sample.x, sample.y, sample.copies)
    return 1.0 if mixture.fits(shares, task.seed) else mixture.explained(shares)


def _corrected(task: Task, found: TargetShares, details: dict[str, Any]) -> Adapted:
    model, weights = found.model(task), found.row_weights(task.source)
    return Adapted(model.probabilities(task.target), model, details, weights=weights)
