from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show, tell, tell_notes
from dacli.cli.outcomes import tell_preprocessed

if TYPE_CHECKING:
    from dacli.pipeline.preprocess import Preprocessed
    from dacli.store.workdir import Workdir


def preprocess(
    *,
    paths: o.Paths = None,
    roles: g.RoleInputs,
    reading: g.Reading,
    plot: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Draw the pictures with their ids (a .pdf has pages), or a table's features.",
        ),
    ] = None,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Read pictures or tables into the work directory.

    \b
    Example:
      dacli preprocess ./donuts --plot sheet.pdf
      dacli preprocess --source 2025.csv --target 2026.csv --label fault
    """
    from dacli.pipeline import preprocess as stage
    from dacli.report.stages import preprocess_result
    from dacli.store.workdir import Workdir

    if plot:
        from dacli.report.canvas import figure_format

        figure_format(plot)
    with Workdir(workdir) as work:
        done = stage.preprocess(work, paths or [], reading, roles, force)
    show(preprocess_result(done), form)
    tell_preprocessed(workdir, done)
    if plot:
        tell_notes(_draw(plot, work, done))
        tell(f"Wrote {plot}")


def _draw(path: Path, workdir: "Workdir", done: "Preprocessed") -> list[str]:
    from dacli.pipeline.contents import label_groups, samples_by_domain
    from dacli.report.contact_sheet import draw_contact_sheet
    from dacli.report.histograms import draw_histograms

    if len(done.dataset["shape"]) == 1:
        return draw_histograms(path, samples_by_domain(workdir), done.columns)
    return draw_contact_sheet(path, label_groups(workdir))
