"""The page of a grid."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from dacli.batch.commands import cell_commands
from dacli.batch.plan import Cell, Problem
from dacli.batch.results import Results
from dacli.batch.summary import Row, Summary, summarise, summarise_estimates
from dacli.core.errors import InputError, unknown_name
from dacli.core.progress import progress
from dacli.ingest.text import read_text
from dacli.pipeline.evaluate import EstimatedRun, ScoredRun
from dacli.pipeline.predict import Predictions
from dacli.report.evaluation import Run
from dacli.report.grid import grid_sections, task_title
from dacli.report.grid_cells import cell_record, failure_lines, tally, varying_setup
from dacli.report.page.parts import Commands, HeatMap, Notes, Part, Section
from dacli.report.page.task import task_parts, versions_table
from dacli.report.tables import Table
from dacli.store.artifact import read_artifact
from dacli.store.index import RunEntry

_MOST_TASKS, _MOST_METHODS = 36, 30
_DEEPEST_GAIN = 15


def grid_page(results: Results, methods: Sequence[str], seed: int) -> tuple[str, list[Part]]:
    """Return the title and the content. `methods` get figures; without any, the best one does."""
    plan = results.plan
    summaries = {"accuracy": summarise(results), "estimated accuracy": summarise_estimates(results)}
    rows = [row for summary in summaries.values() for row in summary.rows]
    by_problem: dict[Problem, list[Cell]] = {}
    for figure in (figure for row in rows for figure in row.figures if figure):
        by_problem.setdefault(figure.cells[0].problem, []).append(figure.cells[0])
    if not by_problem:
        raise InputError(f"{plan.grid.path} has no results yet; run `dacli batch` on it first")
    methods = _illustrated(rows, methods)

    comparison = [
        part
        for measure, summary in summaries.items()
        if summary.tasks
        for part in _comparison(measure, summary, len(plan.seeds))
    ]
    failures = Notes([f"Failed: {line}" for line in failure_lines(results)])
    parts: list[Part] = [Section("Comparison", [*comparison, tally(results), failures])]
    parts.append(Section("Tasks", _tasks(results, by_problem, methods, seed)))
    parts.append(Section("To repeat it", _repeating(results, by_problem)))
    return plan.grid.path.name, parts


def _illustrated(rows: Sequence[Row], wanted: Sequence[str]) -> Sequence[str]:
    names = dict.fromkeys(row.entry.name for row in rows)
    for name in wanted:
        if name not in names:
            raise unknown_name("method of the grid", name, names)
    best = max(rows, key=lambda row: (row.gain is not None, row.gain or 0))
    return wanted or [best.entry.name]


def _comparison(measure: str, summary: Summary, seeds: int) -> list[Part]:
    (caption, table), *others = grid_sections(measure, summary, seeds)
    assert isinstance(table, Table)
    means = np.array([[f.mean if f else np.nan for f in row.figures] for row in summary.rows])
    # Each setup's rows begin with the one without adaptation.
    firsts: dict[int, int] = {}
    gains = means - means[[firsts.setdefault(id(r.setup), n) for n, r in enumerate(summary.rows)]]
    if len(summary.tasks) > 1:
        gains = np.column_stack([gains, gains.mean(axis=1)])
    # A zero-width space lets a long task name wrap at its arrow.
    table = table._replace(header=[cell.replace("→", "\u200b→") for cell in table.header])
    legend = f"{caption}. Blue is above none and red below, deepest at {_DEEPEST_GAIN} points."
    heat_map = HeatMap(legend, table, gains / _DEEPEST_GAIN)
    return [heat_map, *(Section(str(heading), blocks) for heading, *blocks in others)]


def _tasks(
    results: Results, by_problem: dict[Problem, list[Cell]], methods: Sequence[str], seed: int
) -> list[Part]:
    plan = results.plan
    parts: list[Part] = [
        f"Each method with seed {plan.seeds[0]} and, from a list, the setting that was chosen "
        f"without target labels. Figures and thumbnails are those of {', '.join(methods)}; "
        "--run names others."
    ]
    if len(by_problem) > _MOST_TASKS or max(map(len, by_problem.values())) > _MOST_METHODS:
        parts.append(f"Only the first {_MOST_TASKS} tasks and {_MOST_METHODS} methods are shown.")
    varying = varying_setup([problem.setup for problem in by_problem])
    with progress("Report", min(len(by_problem), _MOST_TASKS)) as advance:
        for problem, cells in islice(by_problem.items(), _MOST_TASKS):
            cells = [
                c for n, c in enumerate(cells) if n < _MOST_METHODS or c.method.name in methods
            ]
            runs = [_as_run(results, cell) for cell in cells]
            named = {run.predictions.run["name"]: c for run, c in zip(runs, cells, strict=True)}
            content = task_parts(
                plan.data.features(problem.features, problem.task).work,
                runs,
                [name for name, cell in named.items() if cell.method.name in methods],
                {name: Commands(cell_commands(plan, cell)) for name, cell in named.items()},
                seed,
            )
            title = ", ".join([task_title(problem.task), *(problem.setup[key] for key in varying)])
            parts.append(Section(title, content, folded=len(by_problem) > 1))
            advance()
    return parts


def _as_run(results: Results, cell: Cell) -> Run:
    record, found, task = cell_record(results, cell), results.of(cell), cell.problem.task
    assert found is not None
    entry = RunEntry(
        name=record["name"],
        file="",
        method=cell.method.name,
        classifier=record["classifier"],
        features=record["features"],
        sources=list(task.sources),
        target=task.target,
        model_digest="",
        replaced=False,
    )
    classes, probabilities = tuple(found.record["classes"]), results.probabilities(found.name)
    predictions = Predictions(entry, record | {"settings": record}, classes, probabilities)
    if score := results.score(cell):
        return ScoredRun(predictions, score, None, results.truth(cell))
    return EstimatedRun(predictions, results.estimate(cell), None)


def _repeating(results: Results, by_problem: dict[Problem, list[Cell]]) -> list[Part]:
    grid = results.plan.grid
    stored = filter(None, map(results.of, next(iter(by_problem.values()))))
    metas = [read_artifact(results.store.folder / f"{each.name}.npz", ()).meta for each in stored]
    return [
        f"Run dacli batch on {grid.path.name}, which reads:",
        Commands(read_text(grid.path).lines().read().splitlines()),
        Notes(results.plan.data.dataset["notes"]),
        versions_table(metas),
    ]
