from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dacli.cli import options as o
from dacli.cli.console import show, tell


def data(
    name: Annotated[str, Argument(metavar="NAME", help="One of the sets above.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    size: Annotated[
        int | None, Option(metavar="N", help="Samples in each domain.  [default: see above]")
    ] = None,
    sources: Annotated[
        int,
        Option(
            metavar="N",
            help="Source styles of the donuts: the first N of sketch, cartoon, chalk, halftone.",
        ),
    ] = 1,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
) -> None:
    """Write a sample set, rendered or drawn from a seed.

    \b
    Sets, with their samples in each domain:
      donuts             160  sketches and paintings, in top and side views
      label-shift       3000  tables: three overlapping classes whose shares change
      covariate-shift   3000  tables: one curved boundary, of which the target sees a part
      moons             1000  tables: two moons, turned by 30 degrees in the target

    \b
    Example:
      dacli data donuts ./donuts --seed 1 --sources 4
      dacli data moons ./moons && dacli run ./moons
    """
    from dacli.report.result import Result, records_table
    from dacli.samples import write_sample_set

    written = write_sample_set(name, folder, seed=seed, size=size, sources=sources, force=force)
    rows = [
        {"domain": domain, "label": label, "samples": count}
        for domain, counts in written.counts.items()
        for label, count in counts.items()
    ]
    table = records_table(("domain", "label", "samples"), rows)
    record = {"name": name, "folder": str(folder), "domains": written.counts}
    show(Result(record, [[table]], table), form)
    if written.unchanged:
        tell(f"{folder} is up to date: it holds this set already (--force writes it anyway)")
    else:
        tell(f"Wrote the sample set {name} to {folder}")
