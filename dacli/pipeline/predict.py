"""A run's predictions for the target."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from dacli.core.arrays import Array
from dacli.pipeline.runs import find_runs
from dacli.store.index import RunEntry
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class Predictions:
    run: RunEntry
    meta: Mapping[str, Any]
    classes: tuple[str, ...]
    probabilities: Array

    @staticmethod
    def of(workdir: Workdir, run: RunEntry) -> "Predictions":
        stored = workdir.read(run["file"], ["classes", "probabilities"])
        classes = tuple(stored.arrays["classes"].tolist())
        return Predictions(run, stored.meta, classes, stored.arrays["probabilities"])

    @property
    def codes(self) -> Array:
        """Each sample's position in `classes`; a tie goes to the first."""
        return self.probabilities.argmax(axis=1)

    @property
    def notes(self) -> list[str]:
        return [f"{self.run['name']}: {note}" for note in self.meta["notes"]]


@dataclass(frozen=True)
class Labelled:
    """What `predict` writes."""

    run: str
    domain: str
    ids: Array
    classes: tuple[str, ...]
    probabilities: Array
    notes: list[str]


def predict(workdir: Workdir, name: str | None) -> Labelled:
    """Return what the named or the newest run predicts for its target."""
    run, notes = named_or_newest(workdir, name)
    found = Predictions.of(workdir, run)
    ids, target = target_ids(workdir, run), run["target"]["name"]
    return Labelled(
        run["name"], target, ids, found.classes, found.probabilities, notes + found.notes
    )


def named_or_newest(workdir: Workdir, name: str | None) -> tuple[RunEntry, list[str]]:
    runs, notes = find_runs(workdir, [] if name is None else [name])
    return runs[-1], notes


def target_ids(workdir: Workdir, run: RunEntry) -> Array:
    return workdir.read(run["target"]["samples"], ["ids"]).arrays["ids"]
