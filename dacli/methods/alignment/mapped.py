"""Classifiers on features that a method has made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.rows import Rows
from dacli.features.normalize import Step
from dacli.methods.base import Adapted, Task

# The steps of these methods treat all domains alike.
_ANY_DOMAIN = 0


@dataclass(frozen=True, eq=False)
class MappedModel(Model):
    """A model behind one step."""

    kind = "mapped"
    step: Step
    model: Model

    def probabilities(self, rows: Rows) -> Array:
        return self.model.probabilities(mapped(rows, [self.step]))


def behind(steps: Sequence[Step], model: Model) -> Model:
    """Return the model that takes rows through `steps` first."""
    return MappedModel(steps[0], behind(steps[1:], model)) if steps else model


def mapped(rows: Rows, steps: Sequence[Step]) -> Rows:
    for step in steps:
        rows = step.apply(rows, _ANY_DOMAIN)
    return rows


def classified(
    task: Task, source: Rows, target: Rows, steps: Sequence[Step], chosen: Mapping[str, Any]
) -> Adapted:
    """Train on the source's new features, and label the target's, which `steps` made."""
    classifier = task.classifier.for_signed_features()
    model = classifier.fit(replace(task.source, rows=source), task.seed)
    return Adapted(
        model.probabilities(target), behind(steps, model), chosen=chosen, aligned=(source, target)
    )


def unaligned(task: Task, method: str) -> Adapted:
    """Keep the source model, because a domain is a single point."""
    add_note(
        f"{method}: all samples of a domain are the same, so there is nothing to align and the "
        "source model is kept"
    )
    return Adapted(task.source_model.probabilities(task.target), task.source_model)
