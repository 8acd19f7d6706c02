from dacli.cli import options as o
from dacli.cli.console import show, tell_notes


def status(form: o.Format = "table", workdir: o.WorkdirPath = o.DEFAULT_WORKDIR) -> None:
    """Show what the work directory holds, and what is out of date.

    \b
    Example:
      dacli status -w ./dacli-work
    """
    from dacli.pipeline import status as stage
    from dacli.report.status import status_result
    from dacli.store.workdir import Workdir

    found = stage.status(Workdir(workdir))
    show(status_result(workdir, found), form)
    tell_notes(found.notes)
