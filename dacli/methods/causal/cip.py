"""The conditional invariance penalty."""

from dataclasses import dataclass

from dacli.core.errors import add_note
from dacli.methods.causal.invariant import Blend, InvariantClassifier
from dacli.scm.estimators import Estimators


@dataclass(frozen=True, kw_only=True)
class ConditionalInvariance(InvariantClassifier):
    """Use only the directions in which each class has the same mean in all sources.

    Assumption: the label causes the features, and the target is shifted only in directions in
        which the sources differ from each other. It needs several sources, and fits without
        the target.
    Formula: beta = inverse(C + penalty U'U + ridge I) c on labels -1/+1, where |U beta|^2 is the
        variance across sources of each class's mean score.
    Reference: Chen and Bühlmann, "Domain adaptation under structural causal models", JMLR 2021.
    """

    name = "cip"

    def estimate(self, given: Estimators) -> Blend:
        if len(given.sources) == 1:
            add_note("with one source CIP has nothing to compare, and equals least squares")
        return Blend([given.cip], [given.pooled])
