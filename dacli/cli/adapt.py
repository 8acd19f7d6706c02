from pathlib import Path
from typing import Annotated

from typer import Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show, tell
from dacli.cli.outcomes import tell_run


def adapt(
    *,
    method: g.ChosenMethod,
    name: o.RunName = None,
    model: g.Model,
    features: o.Features = None,
    roles: g.RoleNames,
    plot: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Draw both domains before and after, and the weights, shares or training curves.",
        ),
    ] = None,
    per_class: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="Train on N samples of each class of each source, drawn by --seed.",
        ),
    ] = None,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Adapt the source model to the target, and store the run.

    The classifier and the normalisation are those of the last `fit`, unless given here.

    \b
    Example:
      dacli adapt
      dacli adapt --method ot
      dacli adapt --method ot -p reg=0 -p propagate=labels --name exact
      dacli adapt --method label-shift -p priors=ill:0.3,healthy:0.7 --plot shares.png
    """
    from dacli.pipeline import adapt as stage
    from dacli.pipeline.roles import take_flags
    from dacli.report.stages import run_result
    from dacli.store.workdir import Workdir

    if plot:
        from dacli.pipeline.account import Account
        from dacli.report.adaptation import draw_adaptation
        from dacli.report.canvas import figure_format

        figure_format(plot)  # A wrong name is refused before the work, not after it.
    with Workdir(workdir) as work:
        take_flags(work, roles)
        run = stage.adapt(work, method, model, name, features, seed, force, bool(plot), per_class)
        if plot:
            account = Account.stored(work, run.entry)
            assert account is not None
            draw_adaptation(plot, account)
    show(run_result(run), form)
    tell_run(workdir, run)
    if plot:
        tell(f"Wrote {plot}")
