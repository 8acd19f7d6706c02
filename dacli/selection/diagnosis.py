"""What kind of shift lies between a source and a target."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.methods.shift import Shift
from dacli.methods.shift.chance import LEVEL
from dacli.methods.shift.sample import FARTHEST, Sample, reduced, thinned
from dacli.selection.moved_features import MovedFeature, moved_features
from dacli.selection.moved_shares import moved_back, moved_shares
from dacli.selection.overlap import Overlap
from dacli.selection.strangers import Strangers

Kind = Literal["none", "label", "covariate", "transformation", "mixed"]
MOVED_KINDS = ("transformation", "mixed")

_TELLING_LEVEL = 0.025
"""Telling of a faint shift costs less than adapting to one, so it needs less evidence."""
_FARTHEST_STRANGER = 100.0
_LEAST_EXPLAINED = 0.25
# Shares of a domain that lie outside the other.
_BOTH_APART, _TARGET_APART, _WHOLLY_APART = 0.2, 0.6, 0.9
# Class shares have changed if they moved by this, and by so many times what sampling moves them.
_LEAST_CHANGE, _SAMPLING_CHANGES = 0.08, 1.3
_MANY_FEATURES = 20


@dataclass(frozen=True)
class Diagnosis:
    kind: Kind
    ambiguous: bool
    """Whether covariate shift and a transformation would both give what was seen."""
    shift: Shift
    classes: tuple[str, ...]
    source_shares: Array
    target_shares: Array | None
    """None where the shift leaves no way to estimate them."""
    overlap: Overlap
    features: list[MovedFeature]
    strangers: Strangers
    source_count: int
    target_count: int
    width: int

    @property
    def method(self) -> str:
        """The name of the method whose assumption fits."""
        return {
            "none": "none",
            "label": "label-shift",
            "covariate": "importance" if self.overlap.suits_weighting else "auto",
            "transformation": "meda" if self.width > _MANY_FEATURES else "adversarial",
            "mixed": "ot-unbalanced",
        }[self.kind]


def diagnose(source: Labeled, target: Rows, seed: int) -> Diagnosis:
    with progress("Diagnosis", 4) as advance:
        part, chosen = thinned(source, len(target))
        every_row = reduced(Rows.stack([part.rows, target]), seed, _FARTHEST_STRANGER)
        known, new = np.split(every_row, [len(part.y)])
        tested = np.concatenate([known, new[chosen]]).clip(-FARTHEST, FARTHEST)
        sample = Sample.without_copies(tested, part.y)
        advance()
        shift = Shift.in_sample(sample, seed)
        advance()
        overlap = Overlap.of(sample)
        advance()
        kind, shares = _kind_and_shares(shift, overlap, part, tested)
        scaled = replace(part, rows=Rows.of(known))
        if kind in MOVED_KINDS:
            # Only the rows that stay strange once the move is undone are news.
            new = moved_back(scaled, new, shares)
        # Under the other kinds, known classes too keep their own company.
        strangers = Strangers.of(scaled, new, by_company=kind in ("none", "covariate"))
        features = [] if kind == "none" else moved_features(part.rows, target.take(chosen))
        advance()
    apart = min(overlap.target_outside, overlap.source_outside)
    return Diagnosis(
        kind=kind,
        ambiguous=kind not in ("none", "label") and apart < _WHOLLY_APART,
        shift=shift,
        classes=source.classes,
        source_shares=source.shares(),
        target_shares=shares,
        overlap=overlap,
        features=features,
        strangers=strangers,
        source_count=len(source.y),
        target_count=len(target),
        width=target.width,
    )


def _kind_and_shares(
    shift: Shift, overlap: Overlap, source: Labeled, both: Array
) -> tuple[Kind, Array | None]:
    kind = _kind(shift, overlap)
    if kind in ("none", "label"):
        return kind, shift.shares
    before, after = np.split(both, [len(source.y)])
    shares = moved_shares(replace(source, rows=Rows.of(before)), after)
    mixed = kind == "transformation" and shares is not None and _differ(source, shares, len(after))
    return "mixed" if mixed else kind, shares


def _kind(shift: Shift, overlap: Overlap) -> Kind:
    """Selecting cases keeps one domain within the other; a transformation moves it out."""
    if shift.p_value > _TELLING_LEVEL:
        return "none"
    outside = overlap.target_outside
    moved = outside >= _TARGET_APART or min(outside, overlap.source_outside) >= _BOTH_APART
    if moved and shift.shares_p_value <= LEVEL:
        return "transformation"
    if shift.shares_suffice and shift.explained >= _LEAST_EXPLAINED:
        return "label"
    return "transformation" if moved else "covariate"


def _differ(source: Labeled, shares: Array, target_count: int) -> bool:
    start = source.shares()
    errors = np.sqrt(start * (1 - start) * (1 / len(source.y) + 1 / target_count))
    sampling = errors.sum() / np.sqrt(2 * np.pi)
    return bool(np.abs(shares - start).sum() / 2 > _LEAST_CHANGE + _SAMPLING_CHANGES * sampling)
