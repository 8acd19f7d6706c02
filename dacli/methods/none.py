"""No adaptation."""

from dataclasses import dataclass

from dacli.methods.base import Adapted, Method, Task


@dataclass(frozen=True, kw_only=True)
class NoAdaptation(Method):
    """Apply the source model to the target as it is.

    Assumption: there is no shift, or none that the classifier minds.
    """

    name = "none"

    def adapt(self, task: Task) -> Adapted:
        model = task.source_model
        return Adapted(model.probabilities(task.target), model, model.details(task.source.classes))
