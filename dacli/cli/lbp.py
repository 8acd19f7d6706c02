from pathlib import Path
from typing import Annotated

from typer import Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show, tell
from dacli.cli.outcomes import tell_patterned


def lbp(
    *,
    patterns: g.Patterns,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw the mean pattern of each source label.")
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Also write all patterns, for other tools (.npz).")
    ] = None,
    roles: g.RoleNames,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Make local binary patterns the features of the pictures.

    \b
    Example:
      dacli lbp --variant absolute --plot patterns.png
      dacli lbp --variant binary --threshold auto
    """
    from dacli.pipeline import lbp as stage
    from dacli.pipeline.roles import take_flags
    from dacli.report.stages import lbp_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        take_flags(work, roles)
        done = stage.lbp(work, patterns, force)
        if plot:
            from dacli.report.figures import draw_average_patterns

            draw_average_patterns(plot, *stage.average_patterns(work, done.patterns.threshold))
        if output:
            stage.export_patterns(work, done.patterns, output)
    show(lbp_result(done), form)
    tell_patterned(workdir, done)
    for path in filter(None, (plot, output)):
        tell(f"Wrote {path}")
