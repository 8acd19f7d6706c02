"""What the weighting methods share: from density ratios to a trained model."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.params import param
from dacli.core.progress import progress
from dacli.methods.base import Adapted, Task
from dacli.methods.evidence import EvidenceFirst
from dacli.methods.weighting.domains import (
    MOST_COLUMNS,
    Discrimination,
    Domains,
    best_discrimination,
)
from dacli.methods.weighting.tempering import effective_size, tempered

_LEAST_RATIO = 1e-6
_POOR_AUC = 0.95
_LEAST_SHARE = 0.1
_LEAST_PER_CLASS = 25
_OVERLAP_ROWS = 2000


@dataclass(frozen=True)
class Ratios:
    values: Array
    """Proportional to pT(x) / pS(x) at the source's rows."""
    chosen: Mapping[str, Any] = field(default_factory=dict)
    discrimination: Discrimination | None = None
    """If the method has trained one anyway."""
    approximation: str = ""
    """What the user should know of it, if the values are not exact."""


@dataclass(frozen=True, kw_only=True)
class Weighting(EvidenceFirst):
    """Train the classifier on source rows weighted by how typical they are of the target."""

    min_ess: float | None = param(
        None,
        "Temper the weights until their effective sample size is this share of the source; "
        "`auto` is a tenth, and more for a small source or poor overlap.",
        ge=0,
        le=1,
    )
    cap: float = param(0.0, "Cut off weights above this multiple of their mean; 0 is no cap.", ge=0)

    @abstractmethod
    def ratios(self, domains: Domains) -> Ratios:
        """Estimate the density ratio."""

    def _estimated(self, task: Task) -> tuple[Ratios, Discrimination]:
        domains = Domains.of(task)
        with progress("Weights"):
            ratios = self.ratios(domains)
            told = ratios.discrimination or best_discrimination(domains.thinned(_OVERLAP_ROWS))[1]
        return ratios, told

    def adapt(self, task: Task) -> Adapted:
        ratios, told = self._estimated(task)
        count, auc = len(ratios.values), told.auc
        raw = np.maximum(ratios.values / (ratios.values.mean() or 1), _LEAST_RATIO)
        if not self.convinced(told.p_value, "the domains"):
            raw = np.ones(count)
        if self.cap:
            raw = np.minimum(raw, max(self.cap, _LEAST_RATIO))
        share = _least_share(task, auc) if self.min_ess is None else self.min_ess
        weights, power = tempered(raw, share * count)
        details = {
            "effective_sample_size": effective_size(weights),
            "untempered_effective_sample_size": effective_size(raw),
            "tempering_power": power,
            "domain_auc": auc,
            "overlap": told.overlap,
            "p_value": told.p_value,
        }
        _note_poor_overlap(details, count)
        if np.ptp(weights):
            for text in filter(None, (ratios.approximation, _summed(task.target.width))):
                add_note(text)
            model = task.classifier.fit(replace(task.source, weights=weights), task.seed)
        else:
            model = task.source_model
        chosen = {"min_ess": share, **ratios.chosen}
        return Adapted(model.probabilities(task.target), model, details, chosen, weights)


def _summed(width: int) -> str:
    if width <= MOST_COLUMNS:
        return ""
    return f"the weights come from {MOST_COLUMNS:,} random sums of the {width:,} features"


def _least_share(task: Task, auc: float) -> float:
    small = min(_LEAST_PER_CLASS * len(task.source.classes) / len(task.source.y), 0.5)
    # Where the domains lie apart, the largest ratios only mark the source's rim.
    apart = 0.9 * (auc - _POOR_AUC) / (1 - _POOR_AUC)
    return round(max(_LEAST_SHARE, small, apart), 3)


def _note_poor_overlap(details: Mapping[str, float], count: int) -> None:
    untempered = details["untempered_effective_sample_size"]
    notes = []
    if details["domain_auc"] > _POOR_AUC:
        notes.append(
            f"the domains hardly overlap (AUC {details['domain_auc']:.3f}), and weights cannot "
            "reach where the source has no samples; a method that moves samples may do better"
        )
    if details["tempering_power"] < 1:
        notes.append(
            f"the weights left an effective {untempered:,.1f} of {count:,} source samples, so they "
            f"were tempered (to the power {details['tempering_power']:.2g}) until "
            f"{details['effective_sample_size']:,.0f} count; -p min_ess=0 leaves them as they are"
        )
    elif untempered < _LEAST_SHARE * count:
        notes.append(
            f"the weights leave an effective {untempered:,.1f} of {count:,} source samples"
        )
    for note in notes:
        add_note(note)
