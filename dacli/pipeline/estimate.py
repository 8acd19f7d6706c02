"""The accuracy of runs whose target has no labels, as `auto` estimates it."""

from collections.abc import Mapping, Sequence
from typing import Any

from dacli.core.arrays import Array
from dacli.methods.auto.estimate import Estimate, estimate_accuracy
from dacli.pipeline.predict import Predictions
from dacli.pipeline.repeat import solve_task_of
from dacli.pipeline.runs import run_problem
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.store.artifact import digest
from dacli.store.index import ModelChoice, RunEntry
from dacli.store.workdir import Workdir

_JUDGE = "auto"
_MODEL_KEYS = ("classifier", "classifier_parameters", "normalize", "per_class")

Judgement = tuple[Array, Mapping[str, Any]]
"""An `auto` run's probabilities and details."""


def estimates(
    workdir: Workdir, runs: Sequence[Predictions], notes: list[str]
) -> list[Estimate | None]:
    """Judge each run by the stored `auto` with its settings, or else by `auto` with the defaults.

    So a trial of `auto` with other settings changes no estimate. An out-of-date run needs a
    stored judge.
    """
    by_default: dict[str, Judgement | None] = {}

    def estimate(predictions: Predictions) -> Estimate | None:
        run, details = predictions.run, predictions.meta["details"]
        if run["method"] == _JUDGE:
            return Estimate(details["estimated_accuracy"], *details["estimated_interval"])
        if not (judgement := _stored(workdir, run, predictions.meta["settings"])):
            if _task(run) not in by_default:
                stored = _stored(workdir, run, _defaults(run).record())
                by_default[_task(run)] = stored or _computed(workdir, run, notes)
            judgement = by_default[_task(run)]
        return estimate_accuracy(predictions.codes, *judgement) if judgement else None

    return list(map(estimate, runs))


def _task(run: RunEntry) -> str:
    sources = sorted((source["samples"], source["labels"]) for source in run["sources"])
    return digest(sources, run["target"]["samples"], run["features"])


def _defaults(run: RunEntry) -> ModelSettings:
    choice = ModelChoice(classifier=None, parameters={}, normalize=None)
    return ModelSettings.chosen(choice, run["features"]["kind"])


def _stored(workdir: Workdir, run: RunEntry, settings: Mapping[str, Any]) -> Judgement | None:
    for other in reversed(workdir.index["runs"]):
        if other["method"] == _JUDGE and _task(other) == _task(run):
            judge = Predictions.of(workdir, other)
            if all(judge.meta["settings"].get(key) == settings.get(key) for key in _MODEL_KEYS):
                return judge.probabilities, judge.meta["details"]
    return None


def _computed(workdir: Workdir, run: RunEntry, notes: list[str]) -> Judgement | None:
    if run_problem(workdir, run | {"replaced": False}):
        notes.append(f"{run['name']}: no estimate, since its data or features are no longer in use")
        return None
    adapted = solve_task_of(workdir, run, _defaults(run), build_method(_JUDGE, {})).adapted
    notes.append("`auto` was run for the estimates; `dacli adapt --method auto` would keep it")
    return adapted.probabilities, adapted.details
