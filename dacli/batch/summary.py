"""The numbers of a grid's table: methods by tasks, beside no adaptation."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from dacli.batch.plan import Cell, Entry, Problem
from dacli.batch.results import Results
from dacli.evaluation.paired import holm, signed_rank_p
from dacli.methods.none import NoAdaptation
from dacli.pipeline.roles import Roles
from dacli.selection.consensus import best_setting

_NO_ADAPTATION = Entry(NoAdaptation.name, {NoAdaptation(): {}})
_ROUNDING = 1e-9

Measure = Callable[[Cell], float | None]
_BySeed = dict[int, list[Cell]]
"""The cells of all of an entry's settings."""
_ByTask = dict[Problem, _BySeed]


@dataclass(frozen=True)
class Figure:
    """One method on one task. It exists only if every seed has a result."""

    cells: Sequence[Cell]
    """For each seed, that of the setting which was chosen without target labels."""
    by_seed: Sequence[float]
    oracle: float
    """The mean with each seed's best setting by the same measure."""

    @property
    def mean(self) -> float:
        return fmean(self.by_seed)

    @property
    def spread(self) -> float | None:
        return _deviation(self.by_seed)


@dataclass(frozen=True)
class Row:
    """Accuracies are percentages. What rests on all tasks is None if one of them is missing."""

    setup: Mapping[str, str]
    entry: Entry
    figures: Sequence[Figure | None]
    """By task."""
    used_seed: bool
    missing: int
    """How many of its cells have no result. From a list, the choice was among the others."""
    mean: float | None = None
    spread: float | None = None
    """The standard deviation over seeds of the mean over tasks."""
    oracle: float | None = None
    """Only for a method with a list of settings."""
    gain: float | None = None
    harmed: int | None = None
    """On how many tasks it is below no adaptation."""
    p_value: float | None = None
    p_holm: float | None = None

    @property
    def chosen(self) -> Counter[str]:
        """How often each setting of a list was chosen."""
        cells = (cell for figure in self.figures if figure for cell in figure.cells)
        return Counter(filter(None, (self.entry.setting(cell.method) for cell in cells)))


@dataclass(frozen=True)
class Summary:
    tasks: list[Roles]
    rows: list[Row]
    """For each setup: no adaptation, then the methods."""


def summarise(results: Results, balanced: bool = False) -> Summary:
    """Tabulate the tasks whose target has labels."""

    def balanced_accuracy(cell: Cell) -> float | None:
        score = results.score(cell)
        return score.balanced_accuracy if score else None

    return _summary(results, True, balanced_accuracy if balanced else results.accuracy)


def summarise_estimates(results: Results) -> Summary:
    """Tabulate the estimated accuracy on the other tasks, which supports no test or oracle."""

    def estimated(cell: Cell) -> float | None:
        estimate = results.estimate(cell)
        return estimate.accuracy if estimate else None

    summary = _summary(results, False, estimated)
    rows = [replace(r, oracle=None, harmed=None, p_value=None, p_holm=None) for r in summary.rows]
    return Summary(summary.tasks, rows)


def _summary(results: Results, labelled: bool, measure: Measure) -> Summary:
    plan = results.plan
    tasks = [task for task in plan.tasks if bool(task.target["labelled"]) == labelled]
    groups: defaultdict[tuple[tuple[str, str], ...], dict[Entry, _ByTask]] = defaultdict(dict)
    for cell in results.needed:
        problem = cell.problem
        is_shown = cell.entry or isinstance(cell.method, NoAdaptation)
        if is_shown and bool(problem.task.target["labelled"]) == labelled:
            by_entry = groups[tuple(problem.setup.items())]
            by_seed = by_entry.setdefault(cell.entry or _NO_ADAPTATION, {}).setdefault(problem, {})
            by_seed.setdefault(cell.seed, []).append(cell)

    rows = []
    for setup, by_entry in groups.items():
        baseline, *others = (
            _row(results, dict(setup), entry, by_task, measure)
            for entry, by_task in by_entry.items()
        )
        rows += [baseline, *(_compared(row, baseline) for row in others)]
    corrected = iter(holm([row.p_value for row in rows if row.p_value is not None]))
    rows = [row if row.p_value is None else replace(row, p_holm=next(corrected)) for row in rows]
    return Summary(tasks, rows)


def _row(
    results: Results,
    setup: Mapping[str, str],
    entry: Entry,
    by_task: _ByTask,
    measure: Measure,
) -> Row:
    figures = [_figure(results, seeds, measure) for seeds in by_task.values()]
    present = [figure for figure in figures if figure]
    lists = (cells for seeds in by_task.values() for cells in seeds.values())
    found = [results.of(cell) for cells in lists for cell in cells]
    used_seed = any(each.used_seed for each in found if each)
    row = Row(setup, entry, figures, used_seed, sum(each is None for each in found))
    if len(present) < len(figures):
        return row
    by_seed = list(map(fmean, zip(*(figure.by_seed for figure in present), strict=True)))
    oracle = fmean([figure.oracle for figure in present]) if len(entry.given) > 1 else None
    return replace(row, mean=fmean(by_seed), spread=_deviation(by_seed), oracle=oracle)


def _figure(results: Results, by_seed: _BySeed, measure: Measure) -> Figure | None:
    chosen, values, best = [], [], []
    for cells in by_seed.values():
        measured = [(cell, value) for cell in cells if (value := measure(cell)) is not None]
        if not measured:
            return None
        place = _choose(results, [cell for cell, _ in measured]) if len(measured) > 1 else 0
        chosen.append(measured[place][0])
        values.append(measured[place][1])
        best.append(max(value for _, value in measured))
    return Figure(chosen, values, fmean(best))


def _choose(results: Results, cells: list[Cell]) -> int:
    candidates = [found for cell in cells if (found := results.of(cell))]
    unadapted = results.of(results.plan.baselines[cells[0].problem, cells[0].seed])
    return best_setting(
        [found.codes for found in candidates],
        unadapted.codes if unadapted else None,
        len(candidates[0].record["classes"]),
    )


def _compared(row: Row, baseline: Row) -> Row:
    pairs = zip(row.figures, baseline.figures, strict=True)
    gains = [ours.mean - theirs.mean for ours, theirs in pairs if ours and theirs]
    if len(gains) < len(row.figures):
        return row
    return replace(
        row,
        gain=fmean(gains),
        harmed=sum(gain < -_ROUNDING for gain in gains),
        p_value=signed_rank_p(gains) if len(gains) > 1 else None,
    )


def _deviation(values: Sequence[float]) -> float | None:
    if len(values) < 2:
        return None
    mean = fmean(values)
    return math.sqrt(sum((value - mean) ** 2 for value in values) / (len(values) - 1))
