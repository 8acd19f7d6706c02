"""The index of a work directory: which artifacts are in use, and what they were made from.

A file's name holds the hash of its content or of all that decides it, so two entries were made
from the same thing exactly when they name the same file.
"""

from typing import Any, NotRequired, TypedDict


class DomainEntry(TypedDict):
    name: str
    count: int
    labelled: int
    samples: str
    labels: str


class RoleFlags(TypedDict):
    sources: list[str]
    target: str | None


class DatasetEntry(TypedDict):
    digest: str
    """Of the input files' bytes and the options they were read with."""
    version: str
    inputs: list[dict[str, Any]]
    options: dict[str, Any]
    domains: list[DomainEntry]
    shape: list[int]
    """Of one sample: [columns] or [height, width]."""
    renamed: dict[str, str]
    """The new name of each label that was renamed, by the key of its old one."""
    roles: RoleFlags
    """As `dataset.yaml` gave them."""
    notes: list[str]


class FeaturesEntry(TypedDict):
    file: str
    settings: dict[str, Any]
    samples: list[str]
    tuned_on: list[str]
    """The label files that chose a setting; empty if none did."""
    model_folder: NotRequired[str]
    """Of a network that is the user's own, as seen from the work directory."""


class ModelChoice(TypedDict):
    """What the user asked for; None leaves it to the default for the features."""

    classifier: str | None
    parameters: dict[str, str]
    normalize: str | None


class RunEntry(TypedDict):
    name: str
    file: str
    method: str
    classifier: str
    features: dict[str, Any]
    sources: list[DomainEntry]
    target: DomainEntry
    model_digest: str
    """Of all that decides the normalisation and the source model."""
    replaced: bool
    """Whether a later run took its name."""


class Index(TypedDict):
    dataset: DatasetEntry | None
    roles: RoleFlags
    """The last flags given."""
    features: FeaturesEntry | None
    """None stands for the pixels or the table itself."""
    last_fit: ModelChoice
    runs: list[RunEntry]
    """Oldest first."""


def empty_index() -> Index:
    return Index(
        dataset=None,
        roles=RoleFlags(sources=[], target=None),
        features=None,
        last_fit=ModelChoice(classifier=None, parameters={}, normalize=None),
        runs=[],
    )
