from typing import Annotated

from typer import Argument

from dacli.cli import options as o
from dacli.cli.console import show, tell, tell_notes


def evaluate(
    runs: Annotated[
        list[str] | None,
        Argument(metavar="RUN", help="The runs to score.  [default: all current ones]"),
    ] = None,
    labels: o.LaterLabels = None,
    plot: o.ConfusionPlot = None,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Print each run's accuracy per label, and compare the runs.

    If the target has no labels, the accuracy is estimated; `dacli audit` helps to measure it.

    \b
    Example:
      dacli evaluate
      dacli evaluate source-only ot --labels checked.csv --format json
    """
    from dacli.pipeline import evaluate as stage
    from dacli.report.evaluation import evaluation_result
    from dacli.store.workdir import Workdir

    evaluation = stage.evaluate(Workdir(workdir), runs or [], labels, must_score=bool(plot))
    if plot:
        from dacli.report.figures import draw_confusions

        draw_confusions(plot, evaluation.runs)
    show(evaluation_result(evaluation), form)
    tell_notes(evaluation.notes)
    if plot:
        tell(f"Wrote {plot}")
