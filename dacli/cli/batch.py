from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dacli.cli import options as o
from dacli.cli.console import show, tell, tell_notes, write
from dacli.core.errors import InputError

GridBase = Annotated[
    Path | None,
    Option(
        "--data", metavar="DIR", help="Where the grid's paths start.  [default: the file's folder]"
    ),
]


def batch(
    *,
    file: Annotated[Path, Argument(metavar="FILE.yaml", help="The grid.")],
    base: GridBase = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the cells, and run none.")] = False,
    cells: Annotated[bool, Option("--cells", help="Show each cell instead of the table.")] = False,
    commands: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Print the stage commands that repeat cell N; run none."),
    ] = None,
    predictions: Annotated[
        Path | None, Option(metavar="DIR", help="Write each cell's predictions there, as CSV.")
    ] = None,
    balanced: Annotated[bool, Option("--balanced", help="Tabulate balanced accuracy.")] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run the cells on this Dask scheduler.")
    ] = None,
    device: o.Device = "auto",
    seed: Annotated[
        int, Option(min=0, max=2**32 - 1, metavar="N", help="The seed, if the file lists none.")
    ] = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Run a grid of experiments, and print its table. Finished cells are never run again.

    \b
    Example:
      dacli batch study.yaml --dry-run
      dacli batch study.yaml --format latex > table.tex
      dacli batch study.yaml --commands 17
    """
    from dacli.batch.commands import cell_script
    from dacli.batch.grid import read_grid
    from dacli.batch.plan import plan_grid
    from dacli.batch.results import Results
    from dacli.batch.schedule import run_cells
    from dacli.report.grid import grid_result
    from dacli.report.grid_cells import cells_result, failure_lines, note_lines, tally
    from dacli.report.grid_predictions import check_folder, write_predictions
    from dacli.store.locks import using

    if predictions and (dry_run or commands):
        raise InputError("--predictions needs the cells to run; leave out --dry-run and --commands")
    grid = read_grid(file, base, seed)
    if commands is not None:
        write(cell_script(plan_grid(grid, workdir, save=False), commands))
        return

    with nullcontext() if dry_run else using(workdir, make=True):
        plan = plan_grid(grid, workdir, device, save=not dry_run)
        tell_notes(plan.data.dataset["notes"])
        results = Results(plan)
        if predictions:
            check_folder(plan, predictions)
        if not force:
            results.load(with_arrays=predictions is not None)
        if not dry_run:
            run_cells(results, scheduler, force)
        if predictions:
            write_predictions(results, predictions)
            tell(f"Wrote the predictions to {predictions}, where cells.csv lists them")
    listing = cells or dry_run
    show(cells_result(results, form) if listing else grid_result(results, form, balanced), form)
    tell_notes(note_lines(results))
    for line in failure_lines(results):
        tell(f"Failed: {line}")
    tell(tally(results))
    if not dry_run and results.failures:
        raise Exit(1)
