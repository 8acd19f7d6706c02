"""Reweighting by the target's class shares."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.params import AUTO, param
from dacli.methods.base import Adapted, Task
from dacli.methods.evidence import EvidenceFirst
from dacli.methods.priors.estimate import ESTIMATORS, estimate_shares, share_details
from dacli.methods.priors.given import parse_shares
from dacli.methods.priors.reweighted import Reweighted


@dataclass(frozen=True, kw_only=True)
class LabelShift(EvidenceFirst):
    """Correct the source model's probabilities for the target's class shares.

    Assumption: only the class shares change, and each class looks as it did. Any other change is
        mistaken for one of the shares.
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
        source = task.source
        given = None if self.priors == AUTO else parse_shares(self.priors, source.classes)
        base = task.source_model
        plain = base.probabilities(task.target)
        if given is not None:
            believed = source.shares() if task.classifier.learns_shares else np.ones(1)
            model = Reweighted(base, 1.0, given / believed)
            weights = (given / source.shares())[source.y]
            return Adapted(model.adjust(plain), model, share_details(task, given), weights=weights)

        estimate = estimate_shares(task, self.estimator, plain)
        if estimate is None:
            return Adapted(plain, base)
        if not self.convinced(estimate.details["p_value"], "the class shares"):
            return Adapted(plain, base, estimate.details)
        ratios = estimate.shares / estimate.calibrated_shares
        model = replace(estimate.calibrated, factors=estimate.calibrated.factors * ratios)
        weights = (estimate.shares / source.shares())[source.y]
        return Adapted(model.adjust(plain), model, estimate.details, weights=weights)
