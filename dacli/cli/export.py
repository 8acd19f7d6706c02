from pathlib import Path
from typing import Annotated

from typer import Argument

from dacli.cli import options as o
from dacli.cli.console import show, tell_notes
from dacli.cli.predict import Run


def export(
    output: Annotated[Path, Argument(metavar="FILE", help="The model file to write (.npz).")],
    run: Run = None,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Write a run as one file, which `predict --model` uses without the work directory.

    \b
    Example:
      dacli export model.npz --run ot
      dacli predict new.csv --model model.npz
    """
    from dacli.pipeline import model_file
    from dacli.report.export import export_result
    from dacli.store.workdir import Workdir

    done = model_file.export(Workdir(workdir), run, output)
    show(export_result(done), form)
    tell_notes(done.notes)
