"""From what the user asked for to complete, checked settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dacli.classifiers import CLASSIFIERS, Classifier
from dacli.core.errors import InputError, listing
from dacli.core.params import look_up
from dacli.features.normalize import parse_steps
from dacli.methods import METHODS, Method
from dacli.store.index import ModelChoice

_TABLE_SCALING = "safe-zscore"


@dataclass(frozen=True)
class ModelSettings:
    """All that decides the source model, besides the features."""

    classifier: Classifier
    steps: tuple[str, ...]
    seed: int = 0
    per_class: int | None = None
    """How many samples of each class of each source to train on; None takes all."""

    @staticmethod
    def chosen(choice: ModelChoice, features: str, seed: int = 0) -> "ModelSettings":
        """Fill in the defaults for features of this kind: table, pixels, lbp, hog or network."""
        name = _classifier_name(choice, features)
        classifier = look_up(CLASSIFIERS, "classifier", name).configured(choice["parameters"])
        normalize = choice["normalize"]
        if normalize is None:
            # A picture's features share one scale already. For embedded ones, docs/embed.md has
            # the measurements.
            scaled = classifier.wants_scaling and features == "table"
            normalize = _TABLE_SCALING if scaled else "none"
        return ModelSettings(classifier, parse_steps(normalize), seed)

    @property
    def has_default_scaling(self) -> bool:
        return self.steps == (_TABLE_SCALING,)

    def record(self) -> dict[str, Any]:
        return {
            "classifier": self.classifier.name,
            "classifier_parameters": self.classifier.settings(),
            "normalize": ",".join(self.steps) or "none",
            "seed": self.seed,
            **({"per_class": self.per_class} if self.per_class else {}),
        }


def inherited(choice: ModelChoice, last_fit: ModelChoice, features: str) -> ModelChoice:
    """Take from the last fit whatever `choice` leaves open."""
    same_classifier = choice["classifier"] in (None, _classifier_name(last_fit, features))
    return ModelChoice(
        classifier=choice["classifier"] or last_fit["classifier"],
        parameters=(last_fit["parameters"] if same_classifier else {}) | choice["parameters"],
        normalize=last_fit["normalize"] if choice["normalize"] is None else choice["normalize"],
    )


def build_method(name: str, parameters: Mapping[str, Any]) -> Method:
    kind = look_up(METHODS, "method", name)
    if parameters and not kind.parameters():
        raise InputError(
            f"the method {name} takes no parameters, and got {listing(parameters)}; name the "
            "method that you mean with --method"
        )
    return kind.configured(parameters)


def _classifier_name(choice: ModelChoice, features: str) -> str:
    return choice["classifier"] or ("template" if features == "lbp" else "logistic")
