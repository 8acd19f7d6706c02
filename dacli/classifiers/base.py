"""What every classifier is, and what it gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from dacli.core.arrays import Array
from dacli.core.fitted import Fitted
from dacli.core.labeled import Labeled
from dacli.core.params import Configurable
from dacli.core.rows import Rows


class Model(Fitted, ABC):
    """A trained classifier."""

    @abstractmethod
    def probabilities(self, rows: Rows) -> Array:
        """Return (samples, classes); each row sums to one."""

    def details(self, classes: tuple[str, ...]) -> dict[str, Any]:
        """Return what is worth telling the user about this model."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Classifier(Configurable, ABC):
    """The settings of a classifier."""

    wants_scaling: ClassVar[bool] = True
    """Whether a table is standardised for it when the user names no normalisation."""
    learns_shares: ClassVar[bool] = True
    """False if its probabilities take all classes to be equally common."""
    gives_posteriors: ClassVar[bool] = True
    """False if it learns little besides the boundary, so that other shares need a new fit."""

    @abstractmethod
    def fit(self, data: Labeled, seed: int) -> Model:
        """Train on data that holds two classes or more, and a sample of each."""

    def for_signed_features(self) -> "Classifier":
        """Return the settings for features that a method has projected, which have either sign."""
        return self
