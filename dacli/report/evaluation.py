"""The per-label tables, the estimates, and the comparison of runs."""

from collections.abc import Sequence
from typing import Any

from dacli.evaluation.audited import AuditedScore
from dacli.evaluation.scores import Score, shown_order
from dacli.pipeline.evaluate import EstimatedRun, Evaluation, ScoredRun
from dacli.pipeline.features import describe_features
from dacli.pipeline.roles import Roles
from dacli.report.result import Block, Result, records_table
from dacli.report.stages import run_identity
from dacli.report.tables import Table

Run = ScoredRun | EstimatedRun

_RUN_COLUMNS = ("name", "method", "source", "target", "label")
_SCORE_COLUMNS = (
    *("reality", "accurate", "wrong", "accuracy"),
    *("overall_accuracy", "balanced_accuracy"),
)
_ESTIMATE_COLUMNS = ("predicted", "estimated_accuracy", "estimated_low", "estimated_high")


def evaluation_result(evaluation: Evaluation) -> Result:
    runs: list[Run] = [*evaluation.runs, *evaluation.estimated]
    records, sections = list(map(_record, runs)), list(map(run_section, runs))
    if len(evaluation.runs) > 1:
        sections.append(["Comparison", comparison_table(evaluation.runs)])
    if len(evaluation.estimated) > 1:
        sections.append(["Comparison of estimates", estimates_table(evaluation.estimated)])
    columns = (
        *_RUN_COLUMNS,
        *(_SCORE_COLUMNS if evaluation.runs else ()),
        "out_of_date",
        *(_ESTIMATE_COLUMNS if evaluation.estimated else ()),
    )
    rows = [dict.fromkeys(columns) | row for record in records for row in _flat_rows(record)]
    return Result({"runs": records}, sections, records_table(columns, rows))


def score_record(score: Score) -> dict[str, Any]:
    audit = {"audited": score.count} if isinstance(score, AuditedScore) else {}
    return audit | {
        "accuracy": round(score.accuracy, 3),
        "balanced_accuracy": round(score.balanced_accuracy, 3),
        "accuracy_interval": [round(limit, 3) for limit in score.interval],
        "balanced_accuracy_interval": [round(limit, 3) for limit in score.balanced_interval],
        "labels": [
            {
                "label": row.label,
                "reality": row.reality,
                "accurate": row.accurate,
                "wrong": row.wrong,
                "accuracy": round(row.accuracy, 3),
            }
            for row in score.labels
        ],
    }


def estimate_record(estimate: tuple[float, float, float] | None) -> dict[str, Any]:
    accuracy, *interval = [round(each, 3) for each in estimate] if estimate else [None]
    return {"estimated_accuracy": accuracy, "estimated_interval": interval or None}


def label_table(score: Score) -> Table:
    return Table(
        ("", "Reality", "Predicted accurately", "Predicted wrongly", "Accuracy (%)"),
        [
            (
                f"Label = {row.label}",
                *map(str, (row.reality, row.accurate, row.wrong)),
                f"{row.accuracy:.1f}",
            )
            for row in score.labels
        ],
        "lrrrr",
    )


def run_section(run: Run) -> list[Block]:
    """Return a title line, a table by label, and the lines below it."""
    title = f"{_name(run)}: {', '.join(_setup(run).values())}"
    return [title, *(_scores(run.score) if isinstance(run, ScoredRun) else _estimate(run))]


def comparison_table(runs: Sequence[ScoredRun]) -> Table:
    # A gain is the method's only beside a run without adaptation that is otherwise the same.
    baselines = {
        run.predictions.run["model_digest"]: run.score.accuracy
        for run in runs
        if run.predictions.run["method"] == "none"
    }

    def figures(run: ScoredRun) -> list[str]:
        entry, score = run.predictions.run, run.score
        baseline = None if entry["method"] == "none" else baselines.get(entry["model_digest"])
        return [
            f"{score.accuracy:.1f}",
            _span(score.interval),
            f"{score.balanced_accuracy:.1f}",
            "" if baseline is None else f"{score.accuracy - baseline:+.1f}",
        ]

    header = ("Accuracy (%)", "95% interval", "Balanced (%)", "Gain")
    return _side_by_side(runs, header, list(map(figures, runs)))


def estimates_table(runs: Sequence[EstimatedRun]) -> Table:
    figures = [
        [f"{run.estimate[0]:.1f}", _span(run.estimate[1:])] if run.estimate else ["", ""]
        for run in runs
    ]
    return _side_by_side(runs, ("Estimated accuracy (%)", "90% interval"), figures)


def _record(run: Run) -> dict[str, Any]:
    record = run_identity(run.predictions.run, run.predictions.meta)
    if isinstance(run, ScoredRun):
        record |= score_record(run.score)
    else:
        record |= estimate_record(run.estimate)
    return record | {"out_of_date": run.out_of_date is not None}


def _flat_rows(record: dict[str, Any]) -> list[dict[str, Any]]:
    run = record | {"source": " + ".join(record["source"]), "predicted": None}
    if "labels" in record:
        return [run | row | {"overall_accuracy": record["accuracy"]} for row in record["labels"]]
    low, high = record["estimated_interval"] or (None, None)
    return [
        run | {"label": label, "predicted": count, "estimated_low": low, "estimated_high": high}
        for label, count in record["predicted"].items()
    ]


def _scores(score: Score) -> list[Block]:
    blocks: list[Block] = [
        label_table(score),
        f"Overall accuracy: {score.accuracy:.1f}% (95% interval {_span(score.interval)})",
        f"Balanced accuracy: {score.balanced_accuracy:.1f}% "
        f"(95% interval {_span(score.balanced_interval)})",
    ]
    if isinstance(score, AuditedScore):
        blocks.append(
            f"From an audit of {score.count:,} samples; the accuracies and intervals are for all "
            f"{score.weighed.population:,}"
        )
    return blocks


def _estimate(run: EstimatedRun) -> list[Block]:
    counts, classes = run.predictions.meta["predicted"], run.predictions.classes
    total = sum(counts.values())
    rows = [
        (f"Label = {label}", str(counts[label]), f"{100 * counts[label] / total:.1f}")
        for label in map(classes.__getitem__, shown_order(classes))
    ]
    line = "Estimated accuracy: none"
    if run.estimate:
        line = (
            f"Estimated accuracy: {run.estimate[0]:.1f}% (90% interval {_span(run.estimate[1:])}); "
            "an estimate, made without target labels"
        )
    return [Table(("", "Predicted", "Share (%)"), rows, "lrr"), line]


def _side_by_side(runs: Sequence[Run], header: Sequence[str], figures: list[list[str]]) -> Table:
    """Put before each run's figures its name, and the settings in which the runs differ."""
    setups = list(map(_setup, runs))
    varying = [key for key in setups[0] if len({setup[key] for setup in setups}) > 1]
    rows = [
        [_name(run), *(setup[key] for key in varying), *cells]
        for run, setup, cells in zip(runs, setups, figures, strict=True)
    ]
    return Table(["Run", *varying, *header], rows, "l" * (1 + len(varying)) + "r" * len(header))


def _setup(run: Run) -> dict[str, str]:
    entry, settings = run.predictions.run, run.predictions.meta["settings"]
    normalize = "" if settings["normalize"] == "none" else f" on {settings['normalize']}"
    drawn = f" ({settings['per_class']} per class)" if settings.get("per_class") else ""
    return {
        "Task": str(Roles.of(entry)),
        "Features": describe_features(entry["features"]),
        "Classifier": entry["classifier"] + normalize + drawn,
    }


def _name(run: Run) -> str:
    return run.predictions.run["name"] + (" (out of date)" if run.out_of_date else "")


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"
