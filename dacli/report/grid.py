"""A grid's tables: methods by tasks, and each method beside no adaptation."""

from collections.abc import Callable, Sequence
from typing import Any

from dacli.batch.results import Results
from dacli.batch.summary import Row, Summary, summarise, summarise_estimates
from dacli.pipeline.roles import Roles
from dacli.report.grid_cells import SETUP_TITLES, cells_record, task_record, varying_setup
from dacli.report.result import Block, Result, records_table
from dacli.report.tables import Table

_MISSING = "n/a"
_TOTALS = ("mean", "spread", "gain", "harmed", "p_value", "p_holm", "oracle")
_ESTIMATE_MARK = " (est.)"
_ESTIMATE_LIMITS = (
    "Estimates, not measurements: each is that of auto, less a share for the labels on which the "
    "method disagrees, so no method can pass auto. --cells gives their intervals."
)


def grid_result(results: Results, form: str, balanced: bool = False) -> Result:
    """Only what `form` shows is worked out: the JSON of 10,000 cells takes seconds."""
    measure = "balanced accuracy" if balanced else "accuracy"
    parts = {measure: summarise(results, balanced)}
    parts["estimated accuracy"] = summarise_estimates(results)
    parts = {name: summary for name, summary in parts.items() if summary.tasks}
    record: dict[str, Any] = {}
    if form == "json":
        table = [_record(name, part, row) for name, part in parts.items() for row in part.rows]
        record = cells_record(results) | {"table": table}
    sections = [
        section
        for name, summary in parts.items()
        for section in grid_sections(name, summary, len(results.plan.seeds))
    ]
    return Result(record, sections, _flat(parts if form == "csv" else {}))


def task_title(task: Roles) -> str:
    return "+".join(task.source_names) + "→" + task.target["name"]


def _task_titles(tasks: Sequence[Roles]) -> list[str]:
    """Shorten the titles of a table in which each domain in turn is left out."""
    names = [task.target["name"] for task in tasks]
    left_out = len(set(names)) == len(names) > 2 and all(
        set(task.source_names) == set(names) - {task.target["name"]} for task in tasks
    )
    return [f"others→{name}" for name in names] if left_out else list(map(task_title, tasks))


def grid_sections(measure: str, summary: Summary, seeds: int) -> list[list[Block]]:
    rows = summary.rows
    varying = varying_setup([row.setup for row in rows])
    header = [*map(SETUP_TITLES.__getitem__, varying), "Method"]
    names = [[*map(row.setup.__getitem__, varying), row.entry.title] for row in rows]

    # A table is pasted without its caption, so its own header has to tell of estimates.
    mark = _ESTIMATE_MARK if measure.startswith("estimated") else ""

    def table(columns: dict[str, Sequence[str]], last_align: str = "r") -> Table:
        titles = [title if title == "Chosen" else title + mark for title in columns]
        lines = zip(names, *columns.values(), strict=True)
        align = "l" * len(header) + "r" * (len(columns) - 1) + last_align
        return Table([*header, *titles], [[*name, *rest] for name, *rest in lines], align)

    by_task: dict[str, Sequence[str]] = {
        title: [
            _spread(row, figure.mean, figure.spread) if (figure := row.figures[place]) else _MISSING
            for row in rows
        ]
        for place, title in enumerate(_task_titles(summary.tasks))
    }
    means = [_MISSING if row.mean is None else _spread(row, row.mean, row.spread) for row in rows]
    caption = f"{measure.capitalize()} on the target (%)"
    if mark:
        caption += ", which has no labels to check it"
    if seeds > 1:
        caption += f": mean ± standard deviation over {seeds} seeds; no ± where the seed has no say"
    several = len(summary.tasks) > 1
    sections: list[list[Block]] = [[caption, table(by_task | ({"Mean": means} if several else {}))]]

    compared = _comparison(summary)
    if compared:
        heading = f"Beside no adaptation, over {len(summary.tasks)} task{'s' * several}"
        last_align = "l" if "Chosen" in compared else "r"
        notes = [text for column, text in _EXPLANATIONS.items() if column in compared]
        notes += [
            f"{', '.join(name)}: {row.missing:,} of its cells gave no result, so the choice was "
            "among fewer settings."
            for name, row in zip(names, rows, strict=True)
            if row.missing and row.chosen
        ]
        notes += [_ESTIMATE_LIMITS] if mark else []
        sections.append([heading, table({"Mean": means} | compared, last_align), *notes])
    return sections


_EXPLANATIONS = {
    "Harm": "Harm: the tasks on which the method is below no adaptation.",
    "p": "p: two-sided Wilcoxon signed-rank test over tasks; Holm: corrected for all rows.",
    "Oracle": "Oracle: the best setting by target labels, which no user without them can reach.",
    "Chosen": "Chosen: the settings behind all other columns, picked without target labels.",
}


def _comparison(summary: Summary) -> dict[str, Sequence[str]]:
    """Return the columns that are not empty."""
    columns: dict[str, tuple[str, Callable[[Any], str]]] = {
        "Gain": ("gain", "{:+z.1f}".format),
        "Harm": ("harmed", lambda count: f"{count} of {len(summary.tasks)}"),
        "p": ("p_value", _p_text),
        "Holm": ("p_holm", _p_text),
        "Oracle": ("oracle", "{:.1f}".format),
    }
    texts: dict[str, Sequence[str]] = {
        title: ["" if (value := getattr(row, key)) is None else text(value) for row in summary.rows]
        for title, (key, text) in columns.items()
    }
    texts["Chosen"] = list(map(_chosen, summary.rows))
    return {title: column for title, column in texts.items() if any(column)}


def _chosen(row: Row) -> str:
    counts = row.chosen
    shown = [f"{text} ({count} of {counts.total()})" for text, count in counts.most_common(2)]
    return "; ".join(shown + ["others"] * (len(counts) > 2))


def _spread(row: Row, mean: float, spread: float | None) -> str:
    return f"{mean:.1f}" + (f" ± {spread:.1f}" if row.used_seed and spread is not None else "")


def _p_text(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _totals(measure: str, row: Row) -> dict[str, Any]:
    totals = {key: getattr(row, key) for key in _TOTALS}
    rounded = {key: v if key.startswith("p_") else _rounded(v) for key, v in totals.items()}
    return {"measure": measure, **row.setup, "method": row.entry.title, **rounded} | {
        "missing": row.missing
    }


def _record(measure: str, summary: Summary, row: Row) -> dict[str, Any]:
    tasks = [
        task_record(task)
        | {
            "mean": figure and _rounded(figure.mean),
            "spread": figure and _rounded(figure.spread),
            "cells": [cell.number for cell in figure.cells if cell.number] if figure else [],
        }
        for task, figure in zip(summary.tasks, row.figures, strict=True)
    ]
    return _totals(measure, row) | {"chosen": dict(row.chosen), "tasks": tasks}


def _flat(parts: dict[str, Summary]) -> Table:
    """Return one line for each method, with two columns for each task."""
    titles = {name: _task_titles(summary.tasks) for name, summary in parts.items()}
    columns = [title + end for each in titles.values() for title in each for end in ("", " spread")]
    records = []
    for name, summary in parts.items():
        for row in summary.rows:
            record = dict.fromkeys(columns) | _totals(name, row) | {"chosen": _chosen(row)}
            for title, figure in zip(titles[name], row.figures, strict=True):
                if figure:
                    record[title] = _rounded(figure.mean)
                    record[f"{title} spread"] = _rounded(figure.spread)
            records.append(record)
    return records_table(
        ("measure", *SETUP_TITLES, "method", *columns, *_TOTALS, "chosen", "missing"), records
    )


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3)
