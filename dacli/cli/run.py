from typing import Annotated

from typer import Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show, tell, tell_notes, tell_result
from dacli.cli.outcomes import tell_embedded, tell_patterned, tell_preprocessed, tell_run


def run(
    *,
    paths: o.Paths = None,
    roles: g.RoleInputs,
    features: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The features of pictures: pixels, lbp, hog, or a network's hub name or folder.  "
            "[default: lbp]",
        ),
    ] = None,
    patterns: g.Patterns,
    device: o.Device = "auto",
    model: g.Model,
    method: g.ChosenMethod,
    name: o.RunName = None,
    reading: g.Reading,
    labels: o.LaterLabels = None,
    plot: o.ConfusionPlot = None,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Do all stages in one call, with and without adaptation.

    \b
    Example:
      dacli run ./donuts --features lbp --method ot
      dacli run ./pacs --source sketch --target cartoon --features facebook/dinov2-small
      dacli run --source amazon.mat --target webcam.mat --normalize l1,domain-zscore
    """
    from dacli.pipeline.experiment import run_experiment
    from dacli.report.evaluation import evaluation_result
    from dacli.report.stages import preprocess_result, run_result, unscored_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        done = run_experiment(
            work,
            paths or [],
            reading,
            roles,
            features=features,
            patterns=patterns,
            device=device,
            model=model,
            method=method,
            name=name,
            label_file=labels,
            must_score=plot is not None,
            seed=seed,
            force=force,
        )
        if plot and done.evaluation:
            from dacli.report.figures import draw_confusions

            draw_confusions(plot, done.evaluation.runs)

    tell_result(preprocess_result(done.preprocessed))
    tell_preprocessed(workdir, done.preprocessed)
    if done.patterned:
        tell_patterned(workdir, done.patterned)
    if done.embedded:
        tell_embedded(workdir, done.embedded)
    for stored in done.runs:
        tell_run(workdir, stored, with_notes=done.evaluation is None)
    if plot:
        tell(f"Wrote {plot}")
    tell("")
    if done.evaluation:
        tell_result(run_result(done.runs[-1]))
        tell("")
        show(evaluation_result(done.evaluation), form)
        tell_notes(done.evaluation.notes)
    else:
        show(unscored_result(done.runs), form)
        tell_notes(
            [
                "the target has no labels to score against; `dacli predict` writes its labels, and "
                "`dacli audit --budget 100` picks rows to label by hand for a measured accuracy"
            ]
        )
