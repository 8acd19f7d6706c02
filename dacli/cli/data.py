from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dacli.cli import options as o
from dacli.cli.console import show, tell


def data(
    name: Annotated[str, Argument(metavar="NAME", help="The sample set: donuts.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    size: Annotated[
        int | None, Option(metavar="N", help="Samples in each domain.  [default: 160]")
    ] = None,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
) -> None:
    """Write a rendered sample set.

    \b
    Example:
      dacli data donuts ./donuts --seed 1
    """
    from dacli.report.result import Result, records_table
    from dacli.samples import write_sample_set

    written = write_sample_set(name, folder, seed=seed, size=size, force=force)
    rows = [
        {"domain": domain, "label": label, "samples": count}
        for domain, counts in written.counts.items()
        for label, count in counts.items()
    ]
    table = records_table(("domain", "label", "samples"), rows)
    record = {"name": name, "folder": str(folder), "domains": written.counts}
    show(Result(record, [[table]], table), form)
    if written.unchanged:
        tell(f"{folder} is up to date: it holds this set already (--force renders it anyway)")
    else:
        tell(f"Wrote the rendered sample set {name} to {folder}")
