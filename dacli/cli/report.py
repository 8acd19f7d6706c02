from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dacli.cli import options as o
from dacli.cli.batch import GridBase
from dacli.cli.console import tell
from dacli.core.errors import InputError

_DEFAULT_PAGE = "report.html"


def report(
    file: Annotated[
        Path | None,
        Argument(metavar="FILE.yaml", help="A grid.  [default: the work directory's runs]"),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help=f"The page.  [default: {_DEFAULT_PAGE} in the work directory]",
        ),
    ] = None,
    runs: Annotated[
        list[str] | None,
        Option(
            "--run",
            metavar="NAME",
            help="A run to show, or a grid's method to draw; repeatable.  [default: all current "
            "runs; the grid's best method]",
        ),
    ] = None,
    labels: o.LaterLabels = None,
    base: GridBase = None,
    seed: o.Seed = 0,
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Write one HTML page on the work directory's runs, or on a grid.

    \b
    Example:
      dacli report --output report.html
      dacli report study.yaml --run jda --output study.html
    """
    from dacli.report.page.document import require_replaceable, write_page

    if output is None:
        require_replaceable(output := workdir / _DEFAULT_PAGE)
    if file is None:
        from dacli.pipeline.evaluate import evaluate
        from dacli.report.page.of_workdir import workdir_page
        from dacli.store.workdir import Workdir

        if base:
            raise InputError("--data belongs to a grid; name its file, or leave --data out")
        work = Workdir(workdir)
        page = workdir_page(work, evaluate(work, runs or [], labels), seed)
    else:
        from dacli.batch.results import load_results
        from dacli.report.page.of_grid import grid_page

        if labels:
            raise InputError("--labels belongs to a work directory's runs, not to a grid")
        page = grid_page(load_results(file, workdir, base, seed), runs or [], seed)
    write_page(output, *page)
    tell(f"Wrote {output}")
