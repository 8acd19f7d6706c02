"""The domain invariant projection."""

from dataclasses import dataclass

from dacli.core.params import param
from dacli.methods.causal.matching import MatchingClassifier
from dacli.scm.estimators import Estimators, Gap
from dacli.scm.least_squares import DEFAULT_PENALTY


@dataclass(frozen=True, kw_only=True)
class DomainInvariantProjection(MatchingClassifier):
    """Use only the directions in which source and target have the same mean.

    Assumption: the label causes the features, the target moves their mean, and the class shares
        stay the same. Where the shares differ it does harm, because it gives up the direction
        that tells those classes apart.
    Formula: beta = inverse(C + penalty g g' + ridge I) c on labels -1/+1, where g is the source's
        mean less the target's.
    Reference: Chen and Bühlmann, "Domain adaptation under structural causal models", JMLR 2021.
    """

    name = "dip"

    # It sees the target's own shift, so it has no small differences between sources to magnify.
    penalty: float = param(
        DEFAULT_PENALTY, "Weight of the constraint; keep it far below the number of samples.", ge=0
    )

    def gap(self, given: Estimators) -> Gap:
        return given.mean_gap
