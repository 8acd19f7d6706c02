"""Conditional invariant residual matching."""

from dataclasses import dataclass

from dacli.core.errors import add_note
from dacli.methods.causal.matching import MatchingClassifier
from dacli.scm.estimators import Estimators, Gap
from dacli.scm.least_squares import Undefined


@dataclass(frozen=True, kw_only=True)
class ResidualMatching(MatchingClassifier):
    """Match the means of source and target, apart from what other class shares explain.

    Assumption: the label causes the features, the class shares may change, and the target is
        shifted only in directions in which the sources differ from each other. It needs several
        sources.
    Formula: DIP with the gap g - theta (beta_CIP' g), where theta = c / (beta_CIP' c): CIP's
        prediction stands in for the target's labels.
    Reference: Chen and Bühlmann, "Domain adaptation under structural causal models", JMLR 2021.
    """

    name = "cirm"

    def gap(self, given: Estimators) -> Gap:
        if len(given.sources) == 1:
            add_note("with one source CIRM has nothing to compare, and equals least squares")
        try:
            given.residual_gap(given.pooled)
        except Undefined as cause:
            add_note(f"{cause}, so the means were matched as DIP does")
            return given.mean_gap
        return given.residual_gap
