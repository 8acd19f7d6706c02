"""Methods that keep the source model unless the data shows a shift."""

from dataclasses import dataclass

from dacli.core.errors import add_note
from dacli.core.params import param
from dacli.methods.base import Method


@dataclass(frozen=True, kw_only=True)
class EvidenceFirst(Method):
    """Correcting for sampling noise only adds noise, so a shift has to pass a test."""

    significance: float = param(
        0.01,
        "Keep the source model unless the shift's p-value is at most this; 1 always adapts.",
        gt=0,
        le=1,
    )

    def convinced(self, p_value: float, subject: str) -> bool:
        """Say whether to adapt, with a note if not."""
        if p_value > self.significance:
            add_note(
                f"{subject} differ no more than chance allows (p = {p_value:.2g}), so the source "
                "model is kept; -p significance=1 adapts anyway"
            )
        return p_value <= self.significance
