"""How much of each domain lies where the other has samples."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.methods.shift.sample import FARTHEST, Sample
from dacli.methods.shift.views import principal_components
from dacli.methods.weighting.domains import Discrimination, Domains, best_discrimination
from dacli.methods.weighting.tempering import effective_size

_MOST_ROWS = 2000
_AXES = 32
_RIM = 0.02
"""The share of a domain that counts as its rim: too few rows to stand for anything."""
_MOST_UNREACHED = 0.15
_LEAST_EFFECTIVE = 0.1


@dataclass(frozen=True)
class Overlap:
    """As seen by the best held-out classifier of the domains."""

    auc: float
    shared: float
    """The share of their mass that the domains have in common."""
    target_outside: float
    """The share of the target beyond the source's rim, less the rim's own."""
    source_outside: float
    effective_share: float
    """The effective sample size under importance weights, as a share of the source."""

    @staticmethod
    def of(sample: Sample) -> "Overlap":
        domains = Domains(sample.x, len(sample.y)).thinned(_MOST_ROWS)
        # Among many columns, only the principal axes show that the correlations have changed.
        axes = principal_components(domains.x, _AXES)
        axes = (axes / np.maximum(axes.std(axis=0), 1e-6)).clip(-FARTHEST, FARTHEST)
        told = max(
            best_discrimination(domains)[1],
            Discrimination.of(Domains(axes, domains.source_count), nonlinear=True),
            key=lambda each: each.auc,
        )
        weights = np.exp(told.source - told.source.max())
        return Overlap(
            told.auc,
            told.overlap,
            _beyond(told.target, told.source),
            _beyond(-told.source, -told.target),
            effective_size(weights) / len(weights),
        )

    @property
    def suits_weighting(self) -> bool:
        """Weights cannot reach where the source has no samples."""
        return self.target_outside <= _MOST_UNREACHED and self.effective_share >= _LEAST_EFFECTIVE


def _beyond(scores: Array, others: Array) -> float:
    rim = int(_RIM * len(others)) + 1
    chance = rim / (len(others) + 1)
    return max(float(np.mean(scores > np.sort(others)[-rim]) - chance) / (1 - chance), 0.0)
