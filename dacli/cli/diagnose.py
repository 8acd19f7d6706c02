from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show


def diagnose(
    *,
    features: o.Features = None,
    roles: g.RoleNames,
    seed: o.Seed = 0,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Say whether there is a shift, of what kind, and which method suits it.

    It needs no target labels, and reads none.

    \b
    Example:
      dacli diagnose
      dacli diagnose --source amazon --target webcam --format json
    """
    from dacli.pipeline import diagnose as stage
    from dacli.pipeline.roles import take_flags
    from dacli.report.diagnosis import diagnosis_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        take_flags(work, roles)
        diagnosed = stage.diagnose(work, features, seed)
    show(diagnosis_result(diagnosed), form)
