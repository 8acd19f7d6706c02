from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show
from dacli.cli.outcomes import tell_run


def adapt(
    *,
    method: g.ChosenMethod,
    name: o.RunName = None,
    model: g.Model,
    features: o.Features = None,
    roles: g.RoleNames,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Adapt the source model to the target, and store the run.

    The classifier and the normalisation are those of the last `fit`, unless given here.

    \b
    Example:
      dacli adapt --method ot
      dacli adapt --method ot -p reg=0 -p propagate=labels --name exact
    """
    from dacli.pipeline import adapt as stage
    from dacli.pipeline.roles import take_flags
    from dacli.report.stages import run_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        take_flags(work, roles)
        run = stage.adapt(work, method, model, name, features, seed, force)
    show(run_result(run), form)
    tell_run(workdir, run)
