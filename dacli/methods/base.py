"""What a method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from dacli.classifiers import Classifier, Model
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import Configurable
from dacli.core.rows import Rows


@dataclass(frozen=True)
class Task:
    """Labelled sources and the target's features. It has no place for target labels or ids."""

    sources: tuple[Labeled, ...]
    target: Rows
    classifier: Classifier
    seed: int
    stored_model: Model | None = None
    """The source model, if an earlier stage has trained it."""

    @cached_property
    def source(self) -> Labeled:
        """All sources together."""
        return Labeled.pooled(self.sources)

    @cached_property
    def source_model(self) -> Model:
        return self.stored_model or self.classifier.fit(self.source, self.seed)


@dataclass(frozen=True)
class Adapted:
    """A method's answer."""

    probabilities: Array
    """(target samples, classes)."""
    model: Model | None = None
    """What gave them, where the method has a model that takes any target row."""
    details: Mapping[str, Any] = field(default_factory=dict)
    chosen: Mapping[str, Any] = field(default_factory=dict)
    """The values it took for parameters that were left to `auto`."""

    # What the method did, for the figure.
    weights: Array | None = None
    """Of the source rows."""
    aligned: tuple[Rows, Rows] | None = None
    """The source's and the target's rows as the method came to see them. They may be lazy."""
    carry: Callable[[Array], Array] | None = None
    """Takes values of the source rows to those of the target rows that are coupled to them."""
    curves: Mapping[str, Array] = field(default_factory=dict)
    """Accuracies in percent after each round of training, by what they measure."""


@dataclass(frozen=True, kw_only=True)
class Method(Configurable, ABC):
    """An adaptation method. Its docstring, which states its assumption, is shown to users."""

    uses_classifier: ClassVar[bool] = True
    """False if it trains a model of its own, whatever `--classifier` says."""

    @abstractmethod
    def adapt(self, task: Task) -> Adapted:
        """Label the target."""

    def adapt_unscaled(self, task: Task, unscaled: Task) -> Adapted:
        """Label a table that got the default scaling, for a method that can choose its own."""
        return self.adapt(task)
