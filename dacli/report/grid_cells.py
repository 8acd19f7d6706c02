"""A grid's cells, one by one."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from dacli.batch.axes import titled
from dacli.batch.plan import Cell
from dacli.batch.results import Results
from dacli.evaluation.scores import score_notes
from dacli.pipeline.roles import Roles
from dacli.report.evaluation import estimate_record, score_record
from dacli.report.result import Result, records_table
from dacli.report.tables import Table

SETUP_TITLES = {
    "features": "Features",
    "normalize": "Normalisation",
    "classifier": "Classifier",
    "per_class": "Per class",
}
_FIGURES = {
    "accuracy": "Accuracy (%)",
    "balanced_accuracy": "Balanced (%)",
    "estimated_accuracy": "Estimated (%)",
    "estimated_low": "90% from",
    "estimated_high": "to",
}
_MOST_LINES = 8
_NUMBER = re.compile("[0-9][0-9,.]*")


def varying_setup(setups: Sequence[Mapping[str, str]]) -> list[str]:
    return [key for key in SETUP_TITLES if len({setup[key] for setup in setups}) > 1]


def task_record(task: Roles) -> dict[str, Any]:
    return {"source": task.source_names, "target": task.target["name"]}


def cells_record(results: Results) -> dict[str, Any]:
    """Return the listed cells and, apart from them, those without adaptation that are not."""
    baselines = [cell for cell in results.plan.baselines.values() if cell.entry is None]
    return {
        "cells": [cell_record(results, cell) for cell in results.plan.cells],
        "baselines": [cell_record(results, cell) for cell in baselines],
    }


def cell_record(results: Results, cell: Cell) -> dict[str, Any]:
    """Return what `evaluate` gives for a run, and the cell's number and status."""
    record = {
        "cell": cell.number or None,
        "status": results.status(cell),
        "name": cell_title(cell),
        "method": cell.method.name,
        **task_record(cell.problem.task),
        "parameters": cell.method.settings(),
        "features": cell.problem.identity,
        **cell.settings.record(),
    }
    if not cell.method.uses_classifier:
        record |= {"classifier": cell.method.name, "classifier_parameters": {}}
    found = results.of(cell)
    if found is None:
        return record | {"reason": results.failures.get(cell.name)}
    stored, classes = found.record, found.record["classes"]
    record["parameters"] |= stored["chosen"]
    counts = np.bincount(found.codes, minlength=len(classes)).tolist()
    record |= {key: stored[key] for key in ("features", "seconds", "details", "notes")}
    record |= {"predicted": dict(zip(classes, counts, strict=True)), "used_seed": found.used_seed}
    if score := results.score(cell):
        record |= score_record(score)
    if estimate := results.estimate(cell):
        record |= estimate_record(estimate)
    return record


def cell_title(cell: Cell) -> str:
    """Return the method with the parameters that the file gives it."""
    return titled(cell.method.name, cell.entry.given[cell.method] if cell.entry else {})


def cells_result(results: Results, form: str) -> Result:
    cells = results.plan.cells
    if form == "json":
        return Result(cells_record(results), [], records_table((), []))
    lines = [_flat_record(results, cell) for cell in cells]
    varying = varying_setup([cell.problem.setup for cell in cells])
    words = {"cell": "Cell", "source": "Source", "target": "Target"}
    words |= {key: SETUP_TITLES[key] for key in varying}
    words |= {"name": "Method", "seed": "Seed", "status": "Status"}
    figures = {k: title for k, title in _FIGURES.items() if any(n[k] is not None for n in lines)}
    rows = [
        [str(line[key]) for key in words]
        + ["" if line[key] is None else f"{line[key]:.1f}" for key in figures]
        for line in lines
    ]
    align = "r" + "l" * (len(words) - 1) + "r" * len(figures)
    columns = ("cell", "source", "target", *SETUP_TITLES, "method", "name", "seed", "status")
    return Result(
        {},
        [[Table([*words.values(), *figures.values()], rows, align)]],
        records_table((*columns, *_FIGURES, "seconds", "reason"), lines),
    )


def _flat_record(results: Results, cell: Cell) -> dict[str, Any]:
    record = cell_record(results, cell)
    low, high = record.get("estimated_interval", (None, None))
    own = {"source": " + ".join(record["source"]), "estimated_low": low, "estimated_high": high}
    return dict.fromkeys((*_FIGURES, "seconds", "reason")) | record | dict(cell.problem.setup) | own


def tally(results: Results) -> str:
    """Return a line such as `72 cells: 36 done, 36 cached`."""
    counts = Counter(map(results.status, results.plan.cells))
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    return f"{counts.total():,} cell{'s' * (counts.total() > 1)}: {parts}"


def failure_lines(results: Results) -> list[str]:
    cells = {cell.name: cell for cell in results.needed if results.status(cell) == "failed"}
    return _grouped((cell, results.failures[name]) for name, cell in cells.items())


def note_lines(results: Results) -> list[str]:
    """Return the notes on how tasks were scored, then those of the cells."""
    unlisted = (cell for cell in results.plan.baselines.values() if cell.entry is None)
    shown = (*results.plan.cells, *unlisted)
    finished = [(cell, found) for cell in shown if (found := results.of(cell))]
    scoring: list[str] = []
    for cell in {id(cell.problem.task): cell for cell, _ in finished}.values():
        if score := results.score(cell):
            target = cell.problem.task.target
            scoring += score_notes(target["name"], score, target["count"])
    own = _grouped((cell, note) for cell, found in finished for note in found.record["notes"])
    return [*dict.fromkeys(scoring), *own]


def _grouped(messages: Iterable[tuple[Cell, str]]) -> list[str]:
    """Say each message once, with its first cell, even if others have other numbers in it."""
    cells: dict[str, list[tuple[Cell, str]]] = {}
    for cell, message in messages:
        cells.setdefault(_NUMBER.sub("", message), []).append((cell, message))
    lines = []
    for (first, message), *others in list(cells.values())[:_MOST_LINES]:
        about = f"{cell_title(first)}, {first.problem.task}"
        place = f"cell {first.number} ({about})" if first.number else about
        more = f" and {len(others):,} more" if others else ""
        alike = " like it" if any(text != message for _, text in others) else ""
        lines.append(f"{place}{more}{alike}: {message}")
    if len(cells) > _MOST_LINES:
        lines.append(f"{len(cells) - _MOST_LINES:,} more of these are in --format json")
    return lines
