from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show
from dacli.cli.outcomes import tell_preprocessed


def preprocess(
    *,
    paths: o.Paths = None,
    roles: g.RoleInputs,
    reading: g.Reading,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Read pictures or tables into the work directory.

    \b
    Example:
      dacli preprocess ./donuts
      dacli preprocess --source 2025.csv --target 2026.csv --label fault
    """
    from dacli.pipeline import preprocess as stage
    from dacli.report.stages import preprocess_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        done = stage.preprocess(work, paths or [], reading, roles, force)
    show(preprocess_result(done), form)
    tell_preprocessed(workdir, done)
