"""The per-label tables, and the comparison of runs."""

from typing import Any

from dacli.evaluation.scores import Score
from dacli.pipeline.evaluate import Evaluation, ScoredRun
from dacli.pipeline.features import describe_features
from dacli.pipeline.roles import Roles
from dacli.report.result import Block, Result, records_table
from dacli.report.stages import run_identity
from dacli.report.tables import Table

_CSV_COLUMNS = (
    *("name", "method", "source", "target", "label", "reality", "accurate", "wrong", "accuracy"),
    *("overall_accuracy", "balanced_accuracy", "out_of_date"),
)


def evaluation_result(evaluation: Evaluation) -> Result:
    records = list(map(_record, evaluation.runs))
    sections = list(map(_section, evaluation.runs))
    if len(sections) > 1:
        sections.append(_comparison(evaluation.runs))
    rows = [
        run | label | {"source": " + ".join(run["source"]), "overall_accuracy": run["accuracy"]}
        for run in records
        for label in run["labels"]
    ]
    return Result({"runs": records}, sections, records_table(_CSV_COLUMNS, rows))


def _record(run: ScoredRun) -> dict[str, Any]:
    score = run.score
    return run_identity(run.predictions.run, run.predictions.meta) | {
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
        "out_of_date": run.out_of_date is not None,
    }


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


def _section(run: ScoredRun) -> list[Block]:
    score, about = run.score, ", ".join(_setup(run).values())
    return [
        f"{_name(run)}: {about}",
        label_table(score),
        f"Overall accuracy: {score.accuracy:.1f}% (95% interval {_span(score.interval)})",
        f"Balanced accuracy: {score.balanced_accuracy:.1f}% "
        f"(95% interval {_span(score.balanced_interval)})",
    ]


def _comparison(runs: list[ScoredRun]) -> list[Block]:
    setups = list(map(_setup, runs))
    varying = [key for key in setups[0] if len({setup[key] for setup in setups}) > 1]
    # A gain is the method's only beside a run without adaptation that is otherwise the same.
    baselines = {
        run.predictions.run["model_digest"]: run.score.accuracy
        for run in runs
        if run.predictions.run["method"] == "none"
    }
    rows = []
    for run, setup in zip(runs, setups, strict=True):
        entry, score = run.predictions.run, run.score
        baseline = None if entry["method"] == "none" else baselines.get(entry["model_digest"])
        rows.append(
            [
                _name(run),
                *(setup[key] for key in varying),
                f"{score.accuracy:.1f}",
                _span(score.interval),
                f"{score.balanced_accuracy:.1f}",
                "" if baseline is None else f"{score.accuracy - baseline:+.1f}",
            ]
        )
    header = ["Run", *varying, "Accuracy (%)", "95% interval", "Balanced (%)", "Gain"]
    return ["Comparison", Table(header, rows, "l" * (1 + len(varying)) + "rrrr")]


def _setup(run: ScoredRun) -> dict[str, str]:
    entry, settings = run.predictions.run, run.predictions.meta["settings"]
    normalize = "" if settings["normalize"] == "none" else f" on {settings['normalize']}"
    return {
        "Task": str(Roles.of(entry)),
        "Features": describe_features(entry["features"]),
        "Classifier": entry["classifier"] + normalize,
    }


def _name(run: ScoredRun) -> str:
    return run.predictions.run["name"] + (" (out of date)" if run.out_of_date else "")


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"
