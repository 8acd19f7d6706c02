from pathlib import Path
from typing import Annotated

from typer import Option

from dacli.cli import options as o
from dacli.cli.console import show, tell, tell_notes
from dacli.core.errors import listing


def audit(
    budget: Annotated[int, Option(min=1, metavar="N", help="How many rows to pick.")] = 100,
    run: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The run whose labels and confidence the rows are spread over.  "
            "[default: the one audited last, else the newest]",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here instead of standard output."),
    ] = None,
    seed: o.Seed = 0,
    force: Annotated[
        bool, Option("--force", help="Write over the output file, whatever it holds.")
    ] = False,
    form: o.Format = "csv",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Pick target rows to label by hand, from which `evaluate` measures the accuracy.

    A larger budget begins with the same rows, and keeps what you wrote in the output file.

    \b
    Example:
      dacli audit --budget 100 --output audit.csv
      dacli evaluate --labels audit.csv
    """
    from dacli.pipeline import audit as stage
    from dacli.report.audit import audit_result
    from dacli.store.files import write_text
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        picked = stage.audit(work, budget, run, seed, output, force)
    result = audit_result(picked)
    if output:
        write_text(output, [result.render(form)])
    else:
        show(result, form)
    tell_notes(picked.notes)
    tell(
        f"Wrote {len(picked.rows):,} of the {len(picked.ids):,} samples of "
        f"{picked.run['target']['name']} to {output or 'standard output'}. Fill in `label` "
        f"({listing(picked.classes)}) from the top down, then run `dacli evaluate --labels FILE`"
    )
