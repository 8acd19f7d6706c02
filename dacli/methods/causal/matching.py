"""What DIP and CIRM share: the choice of the sources that are matched to the target."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.errors import add_note
from dacli.core.params import param
from dacli.methods.causal.invariant import Blend, InvariantClassifier
from dacli.scm.estimators import Estimators, Gap
from dacli.scm.moments import Moments


@dataclass(frozen=True, kw_only=True)
class MatchingClassifier(InvariantClassifier):
    sources: str = param(
        "pooled",
        "Match all sources as one, only the first, or each and weigh the fits by their loss.",
        choices=("pooled", "first", "weighted"),
    )

    @abstractmethod
    def gap(self, given: Estimators) -> Gap:
        """Return what the scores must not see."""

    def estimate(self, given: Estimators) -> Blend:
        gap = self.gap(given)
        rivals = [] if self.sources == "pooled" else self._rivals(given.sources)
        if not rivals:
            return Blend([given.matched(given.pooled, gap)], [given.pooled])
        # On its own rows the smallest source would always seem the best.
        optimism = np.array(list(map(given.solver.optimism, rivals)))
        fits, shares = given.rivals(rivals, gap, optimism)
        named = dict(zip((each.name for each in rivals), shares.tolist(), strict=True))
        return Blend(fits, rivals, shares, {"source_weights": named})

    def _rivals(self, sources: Sequence[Moments]) -> list[Moments]:
        """Return the sources to match one by one: a fit never predicts a class that it lacked."""
        complete = [source for source in sources if source.class_shares.all()]
        if lacking := len(sources) - len(complete):
            outcome = "were passed over" if complete else "were pooled instead"
            add_note(f"sources that lack a class ({lacking} of {len(sources)}) {outcome}")
        return complete[:1] if self.sources == "first" else complete
