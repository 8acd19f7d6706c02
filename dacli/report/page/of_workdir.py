"""The page of a work directory."""

from collections.abc import Sequence

import numpy as np

from dacli.core.progress import progress
from dacli.pipeline.evaluate import Evaluation, ScoredRun
from dacli.pipeline.repeat import repeating_commands
from dacli.pipeline.roles import Roles, require_dataset
from dacli.report.evaluation import Run, comparison_table, estimates_table
from dacli.report.page.parts import Commands, HeatMap, Notes, Part, Section
from dacli.report.page.task import task_parts, versions_table
from dacli.report.tables import Table
from dacli.store.workdir import Workdir


def workdir_page(workdir: Workdir, evaluation: Evaluation, seed: int) -> tuple[str, list[Part]]:
    """Return the title and the content."""
    runs: list[Run] = [*evaluation.runs, *evaluation.estimated]
    by_task: dict[str, list[Run]] = {}
    for run in runs:
        by_task.setdefault(_task_title(run), []).append(run)
    own_notes = {note for run in runs for note in run.predictions.notes}
    comparison = [
        *_comparison(evaluation),
        Notes([n for n in evaluation.notes if n not in own_notes]),
    ]
    parts: list[Part] = [Section("Comparison", comparison)]

    with progress("Report", len(by_task)) as advance:
        for title, own in by_task.items():
            names = {run.predictions.run["name"] for run in own}
            parts.append(Section(title, task_parts(workdir, own, names, {}, seed)))
            advance()
    parts.append(Section("To repeat it", _repeating(workdir, runs)))
    titles = dict.fromkeys(str(Roles.of(run.predictions.run)) for run in runs)
    return next(iter(titles)) if len(titles) == 1 else workdir.path.resolve().name, parts


def _task_title(run: Run) -> str:
    """An out-of-date run may have other data than its namesakes, so it stands alone."""
    entry = run.predictions.run
    return str(Roles.of(entry)) + (f", as of {entry['name']}" if run.out_of_date else "")


def _comparison(evaluation: Evaluation) -> list[Part]:
    parts: list[Part] = []
    if evaluation.runs:
        parts += [comparison_table(evaluation.runs), _accuracy_by_label(evaluation.runs)]
    if evaluation.estimated:
        parts.append(estimates_table(evaluation.estimated))
    return parts


def _accuracy_by_label(runs: Sequence[ScoredRun]) -> HeatMap:
    by_run = [{row.label: row.accuracy for row in run.score.labels} for run in runs]
    labels = list(dict.fromkeys(label for each in by_run for label in each))
    values = np.array([[each.get(label, np.nan) for label in labels] for each in by_run])
    rows = [
        [run.predictions.run["name"], *("" if np.isnan(v) else f"{v:.1f}" for v in row)]
        for run, row in zip(runs, values, strict=True)
    ]
    table = Table(["Run", *labels], rows, "l" + "r" * len(labels))
    return HeatMap("Accuracy (%) on each label", table, values / 100)


def _repeating(workdir: Workdir, runs: Sequence[Run]) -> list[Part]:
    dataset = require_dataset(workdir)
    read = workdir.read(dataset["domains"][0]["samples"], ()).meta
    parts: list[Part] = [versions_table([read, *(run.predictions.meta for run in runs)])]
    if current := [run.predictions for run in runs if not run.out_of_date]:
        commands = Commands(repeating_commands(workdir, current))
        parts = ["In an empty work directory:", commands, Notes(dataset["notes"]), *parts]
    return parts
