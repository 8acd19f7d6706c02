"""The stage that picks target rows to label by hand, and remembers how it drew them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.evaluation.sampling import spread_draws, stand_in_weights, stratified_order
from dacli.pipeline.audit_sheet import Sheet, sheet_to_keep
from dacli.pipeline.inputs import survey_again
from dacli.pipeline.predict import Predictions, target_ids
from dacli.pipeline.roles import require_dataset
from dacli.pipeline.runs import find_runs
from dacli.store.artifact import Artifact, digest
from dacli.store.index import RunEntry
from dacli.store.workdir import Workdir, file_name

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FEWEST_TO_RECOGNISE = 10


@dataclass(frozen=True, eq=False)
class Draw:
    """An audit as it is stored."""

    run_file: str
    seed: int
    rows: Array
    """The target's row numbers, in the order in which they were drawn."""
    places: Array
    """Theirs among all rows, sorted by the run's label and confidence."""

    def reach(self, labelled: Array) -> int | None:
        """Return how many draws hold all labelled rows, if the audit has them all."""
        found = np.flatnonzero(labelled[self.rows])
        return int(found[-1]) + 1 if len(found) == np.count_nonzero(labelled) else None


@dataclass(frozen=True)
class Audit:
    run: RunEntry
    classes: tuple[str, ...]
    ids: Array
    """Of the whole target."""
    rows: Array
    kept: Sheet
    """What the output file held already."""
    notes: list[str]


def audit(
    workdir: Workdir, budget: int, name: str | None, seed: int, output: Path | None, force: bool
) -> Audit:
    """Draw rows by the named run; else by the one audited last, so that a larger budget goes on."""
    if output and output.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{output}: an audit is written as CSV; name it {output.stem}.csv")
    runs, notes = find_runs(workdir, [] if name is None else [name])
    earlier = stored_draws(workdir, runs[-1])
    audited = [run for run in runs if earlier and run["file"] == earlier[-1].run_file]
    run = (audited or runs)[-1]
    ids = target_ids(workdir, run)
    if budget > len(ids):
        notes.append(f"the target has only {len(ids):,} samples, so all of them are listed")
    if survey_again(workdir, require_dataset(workdir))[0] == "changed":
        notes.append(
            "the input files have changed since `preprocess`, and these ids are those of the old "
            "ones; run it again before you label any"
        )
    predictions = Predictions.of(workdir, run)
    order = stratified_order(predictions.probabilities)

    others = [draw for draw in earlier if (draw.run_file, draw.seed) != (run["file"], seed)]
    longest = max([budget, *(len(draw.rows) for draw in earlier if draw not in others)])
    places = spread_draws(len(ids), min(longest, len(ids)), seed)
    _store(workdir, run, [*others, Draw(run["file"], seed, order[places], places)])
    rows = order[places[:budget]]
    kept = sheet_to_keep(output, ids, rows) if output and not force else Sheet()
    if kept.labels:
        notes.append(f"the {len(kept.labels):,} labels that {output} held are kept")
    return Audit(run, predictions.classes, ids, rows, kept, notes)


def audit_weights(draws: list[Draw], labelled: Array) -> Array | None:
    """Return each target row's weight, if the labelled rows are those of an audit.

    Rows after the last labelled one are not missed: an audit may stop anywhere.
    """
    fitting = [(reach, draw) for draw in draws if (reach := draw.reach(labelled))]
    if not fitting:
        return None
    reach, draw = min(fitting, key=lambda pair: pair[0])
    rows, weights = draw.rows[:reach], np.zeros(len(labelled))
    weights[rows] = stand_in_weights(draw.places[:reach], labelled[rows])
    return weights


def stored_draws(workdir: Workdir, run: RunEntry) -> list[Draw]:
    """Return the audits of the run's target, oldest first."""
    return _draws(workdir.read(_file(run))) if (workdir.path / _file(run)).exists() else []


def drawn_elsewhere(workdir: Workdir, run: RunEntry, labelled: Array) -> str | None:
    """Return the samples of another target whose audit begins with these very row numbers."""
    rows = set(np.flatnonzero(labelled).tolist())
    # Very few rows, or most of the target, would match by chance.
    if not _FEWEST_TO_RECOGNISE <= len(rows) <= len(labelled) // 3:
        return None
    for path in sorted(workdir.path.glob(file_name("audits", "target", "*"))):
        if path != workdir.path / _file(run):
            stored = workdir.read(path.relative_to(workdir.path).as_posix())
            if any(rows <= set(draw.rows[: 2 * len(rows)].tolist()) for draw in _draws(stored)):
                return stored.meta["inputs"][0]
    return None


def _draws(stored: Artifact) -> list[Draw]:
    return [
        Draw(each["run"], each["seed"], *stored.arrays[f"draw{number}"])
        for number, each in enumerate(stored.meta["settings"]["audits"])
    ]


def _store(workdir: Workdir, run: RunEntry, draws: list[Draw]) -> None:
    settings = {"audits": [{"run": draw.run_file, "seed": draw.seed} for draw in draws]}
    meta = {"stage": "audit", "settings": settings, "inputs": [run["target"]["samples"]]}
    arrays = {f"draw{n}": np.stack([draw.rows, draw.places]) for n, draw in enumerate(draws)}
    workdir.add(_file(run), Artifact(meta, arrays))


def _file(run: RunEntry) -> str:
    return file_name("audits", "target", digest(run["target"]["samples"]))
