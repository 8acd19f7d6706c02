"""The only stage that reads target labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.core.labels import UNLABELLED, label_key
from dacli.evaluation.scores import Score, score
from dacli.pipeline.predict import Predictions, target_ids
from dacli.pipeline.roles import require_dataset
from dacli.pipeline.runs import SOURCE_ONLY, find_runs, run_problem
from dacli.store.index import DomainEntry, RunEntry
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class ScoredRun:
    predictions: Predictions
    score: Score
    out_of_date: str | None


@dataclass(frozen=True)
class Evaluation:
    runs: list[ScoredRun]
    notes: list[str]


def evaluate(workdir: Workdir, names: Sequence[str], label_file: Path | None = None) -> Evaluation:
    """Score the named runs, or all current ones, on the stored labels or those in a file."""
    runs, notes = find_runs(workdir, names)
    if not names:
        runs.sort(key=lambda run: run["name"] != SOURCE_ONLY)
    if label_file is None:
        runs = _with_labels(workdir, runs, notes, all_required=bool(names))
    elif len({run["target"]["samples"] for run in runs}) > 1:
        raise InputError(f"the runs have different targets; name those that {label_file} is for")

    scored = []
    for run in runs:
        predictions = Predictions.of(workdir, run)
        if label_file is None:
            truth = workdir.read(_target_now(workdir, run)["labels"]).arrays["labels"]
        else:
            truth = _later_labels(workdir, predictions, label_file, notes)
        result = score(truth, predictions.codes, predictions.classes)
        scored.append(ScoredRun(predictions, result, run_problem(workdir, run)))
        target = run["target"]["name"]
        if result.count < len(truth):
            notes.append(f"{target}: scored on the {result.count:,} of {len(truth):,} with a label")
        if result.unknown:
            notes.append(
                f"{target}: no source has the label {listing(map(repr, result.unknown))}, so its "
                "samples count as wrong (preprocess --relabel OLD=NEW renames a label)"
            )
        notes += predictions.notes
    return Evaluation(scored, list(dict.fromkeys(notes)))


def _target_now(workdir: Workdir, run: RunEntry) -> DomainEntry:
    """Return the run's target with the labels it has today, if its samples are still in use."""
    domains = require_dataset(workdir)["domains"]
    return next((d for d in domains if d["samples"] == run["target"]["samples"]), run["target"])


def _with_labels(
    workdir: Workdir, runs: list[RunEntry], notes: list[str], all_required: bool
) -> list[RunEntry]:
    lacking = [run for run in runs if not _target_now(workdir, run)["labelled"]]
    if lacking and (all_required or len(lacking) == len(runs)):
        raise InputError(
            f"the target {lacking[0]['target']['name']!r} has no labels to score against; give "
            "some with --labels FILE, or get the predictions with `dacli predict`"
        )
    if lacking:
        notes.append(f"passed over, without target labels: {listing(r['name'] for r in lacking)}")
    return [run for run in runs if run not in lacking]


def _later_labels(
    workdir: Workdir, predictions: Predictions, path: Path, notes: list[str]
) -> Array:
    from dacli.ingest import read_label_table

    given = {id_: label for id_, label in read_label_table(path).items() if label != UNLABELLED}
    if not given:
        raise InputError(f"{path} holds no label; fill in its column `label`")
    ids = target_ids(workdir, predictions.run).tolist()
    if strangers := sorted(given.keys() - set(ids)):
        raise InputError(
            f"{path}: the target has no sample with the id {listing(map(repr, strangers), 3)}; "
            f"its ids are those of `dacli predict`, such as {ids[0]!r}"
        )

    # The file may use the input's names, or the names that `preprocess` gave in their place.
    renamed = require_dataset(workdir)["renamed"]
    keys = set(map(label_key, set(given.values())))
    uses_new_names = keys <= set(map(label_key, predictions.classes)) and not keys <= set(renamed)
    if not uses_new_names and (used := sorted(keys & set(renamed))):
        given = {id_: renamed.get(label_key(label), label) for id_, label in given.items()}
        pairs = listing(f"{old} to {renamed[old]}" for old in used)
        notes.append(f"{path}: labels were renamed as in preprocess: {pairs}")
    return np.array([given.get(id_, UNLABELLED) for id_ in ids])
