"""Importance weights from a domain classifier."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.params import AUTO, param
from dacli.methods.weighting.base import Ratios, Weighting
from dacli.methods.weighting.domains import Discrimination, Domains, best_discrimination

_SUREST_ODDS = 1e6


@dataclass(frozen=True, kw_only=True)
class Importance(Weighting):
    """Weight source samples by the odds of a classifier that tells the domains apart.

    Assumption: p(y | x) is the same in both domains, and the target lies where the source has
        samples.
    Formula: w = (nS / nT) Q / (1 - Q), where Q = P(target | x) comes from a logistic model that
        never saw the row (five folds).
    Reference: Shimodaira 2000; Bickel et al. 2007.
    """

    name = "importance"

    model: str = param(
        AUTO,
        "The domain classifier: on the features, or also on their squares and a Gaussian kernel; "
        "`auto` takes the better on held-out rows.",
        choices=(AUTO, "linear", "nonlinear"),
    )

    def ratios(self, domains: Domains) -> Ratios:
        if self.model == AUTO:
            model, told = best_discrimination(domains)
        else:
            model, told = self.model, Discrimination.of(domains, self.model == "nonlinear")
        return Ratios(density_ratios(told), {"model": model}, told)


def density_ratios(told: Discrimination) -> Array:
    limit = np.log(_SUREST_ODDS)
    return len(told.source) / len(told.target) * np.exp(told.source.clip(-limit, limit))
