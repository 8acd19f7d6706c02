"""How one of a method's settings is chosen without target labels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from dacli.core.arrays import Array

if TYPE_CHECKING:
    from dacli.batch.results import Stored


def merit(probabilities: Array) -> float:
    """Return the mutual information of sample and predicted label: sure, and yet varied."""
    return float(_entropy(probabilities.mean(axis=0)) - _entropy(probabilities).mean())


def _entropy(shares: Array) -> Array:
    return -(shares * np.log(np.maximum(shares, 1e-30))).sum(axis=-1)


def chosen_cell(candidates: Sequence["Stored"]) -> int:
    return max(range(len(candidates)), key=lambda place: candidates[place].record["merit"])
