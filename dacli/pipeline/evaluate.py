"""The only stage that reads target labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.evaluation.audited import audited_score
from dacli.evaluation.scores import Score, score, score_notes
from dacli.ingest.last_change import last_change
from dacli.pipeline.predict import Predictions
from dacli.pipeline.roles import require_dataset
from dacli.pipeline.runs import SOURCE_ONLY, find_runs, run_problem
from dacli.store.index import DomainEntry, RunEntry
from dacli.store.workdir import Workdir


class ScoredRun(NamedTuple):
    predictions: Predictions
    score: Score
    out_of_date: str | None
    truth: Array
    """The target's text labels, UNLABELLED where there is none."""


class EstimatedRun(NamedTuple):
    predictions: Predictions
    estimate: tuple[float, float, float] | None
    """The accuracy, and the ends of its 90% interval."""
    out_of_date: str | None


class Evaluation(NamedTuple):
    runs: list[ScoredRun]
    notes: list[str]
    estimated: list[EstimatedRun]
    """The runs whose target has no labels."""


def evaluate(
    workdir: Workdir, names: Sequence[str], label_file: Path | None = None, must_score: bool = False
) -> Evaluation:
    """Score the named runs, or all current ones, on the stored labels or those in a file.

    Without labels a run's accuracy is estimated, unless the caller `must_score` one at least.
    """
    runs, notes = find_runs(workdir, names)
    if not names:
        runs.sort(key=lambda run: run["name"] != SOURCE_ONLY)
    if label_file and len({run["target"]["samples"] for run in runs}) > 1:
        raise InputError(f"the runs have different targets; name those that {label_file} is for")
    lacking = [run for run in runs if not label_file and not _target_now(workdir, run)["labelled"]]
    if must_score and lacking == runs:
        raise InputError(
            f"the target {lacking[0]['target']['name']!r} has no labels to score against; give "
            "some with --labels FILE, or leave out --plot"
        )
    scored = [_scored(workdir, run, label_file, notes) for run in runs if run not in lacking]
    estimated = _estimated(workdir, lacking, notes) if lacking else []
    if not label_file and _inputs_were_edited(workdir):
        notes.append(
            "the input files have changed; these figures are for the old copy and its labels, "
            "until `dacli preprocess`"
        )
    return Evaluation(scored, list(dict.fromkeys(notes)), estimated)


def _scored(workdir: Workdir, run: RunEntry, path: Path | None, notes: list[str]) -> ScoredRun:
    predictions = Predictions.of(workdir, run)
    codes, classes, target = predictions.codes, predictions.classes, run["target"]["name"]
    if path is None:
        truth, weights = workdir.read(_target_now(workdir, run)["labels"]).arrays["labels"], None
    else:
        from dacli.pipeline.later_truth import later_truth

        truth, weights = later_truth(workdir, run, path, classes, notes)
    if weights is None:
        result = score(truth, codes, classes)
        notes += score_notes(target, result, len(truth))
    else:
        result = audited_score(truth, codes, classes, weights)
        notes += score_notes(target, result, result.count)
    notes += predictions.notes
    return ScoredRun(predictions, result, run_problem(workdir, run), truth)


def _estimated(workdir: Workdir, runs: list[RunEntry], notes: list[str]) -> list[EstimatedRun]:
    from dacli.pipeline.estimate import estimates

    predictions = [Predictions.of(workdir, run) for run in runs]
    notes += (note for each in predictions for note in each.notes)
    found = estimates(workdir, predictions, notes)
    notes.append(
        f"{listing(dict.fromkeys(run['target']['name'] for run in runs))}: no labels to score "
        "against, so accuracies are estimates; `dacli audit --budget 100` picks rows to label by "
        "hand, and `dacli evaluate --labels FILE` then measures them"
    )
    return [
        EstimatedRun(each, estimate, run_problem(workdir, each.run))
        for each, estimate in zip(predictions, found, strict=True)
    ]


def _inputs_were_edited(workdir: Workdir) -> bool:
    dataset = require_dataset(workdir)
    files = (workdir.path / each["labels"] for each in dataset["domains"])
    stored = min((file.stat().st_mtime for file in files if file.exists()), default=0)
    if all(last_change(workdir.locate(each["path"])) < stored for each in dataset["inputs"]):
        return False
    from dacli.pipeline.inputs import survey_again

    return survey_again(workdir, dataset)[0] == "changed"


def _target_now(workdir: Workdir, run: RunEntry) -> DomainEntry:
    """Return the run's target with the labels it has today, if its samples are still in use."""
    domains = require_dataset(workdir)["domains"]
    return next((d for d in domains if d["samples"] == run["target"]["samples"]), run["target"])
