from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show
from dacli.cli.outcomes import tell_run


def fit(
    *,
    model: g.Model,
    features: o.Features = None,
    roles: g.RoleNames,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Train the source model, and store the run `source-only`.

    \b
    Example:
      dacli fit -c relevance=block
      dacli fit --classifier knn -c k=1 --normalize l1,domain-zscore
    """
    from dacli.pipeline import adapt as stage
    from dacli.pipeline.roles import take_flags
    from dacli.report.stages import run_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        take_flags(work, roles)
        run = stage.fit(work, model, features, seed, force)
    show(run_result(run), form)
    tell_run(workdir, run)
