from dacli.cli import options as o
from dacli.cli.console import show, tell


def clean(form: o.Format = "table", workdir: o.WorkdirPath = o.DEFAULT_WORKDIR) -> None:
    """Delete out-of-date runs, and data no longer in use.

    \b
    Example:
      dacli clean
    """
    from dacli.pipeline import clean as stage
    from dacli.report.status import clean_result
    from dacli.store.workdir import Workdir

    waiting = f"Waiting for the other dacli commands in {workdir} to finish"
    show(clean_result(stage.clean(Workdir(workdir), lambda: tell(waiting))), form)
