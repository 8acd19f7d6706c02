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


def predict(workdir: Workdir, name: str | None) -> tuple[Array, Predictions, list[str]]:
    """Return the target's ids, the predictions of the named or the newest run, and notes."""
    runs, notes = find_runs(workdir, [] if name is None else [name])
    predictions = Predictions.of(workdir, runs[-1])
    return target_ids(workdir, runs[-1]), predictions, notes + predictions.notes


def target_ids(workdir: Workdir, run: RunEntry) -> Array:
    return workdir.read(run["target"]["samples"], ["ids"]).arrays["ids"]
