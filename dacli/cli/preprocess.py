from dacli.cli import options as o
from dacli.cli.console import show
from dacli.cli.outcomes import tell_preprocessed


def preprocess(
    paths: o.Paths = None,
    sources: o.SourceInputs = None,
    target: o.TargetInput = None,
    size: o.Size = o.DEFAULT_SIZE,
    label: o.LabelColumn = None,
    domain: o.DomainColumn = None,
    id_column: o.IdColumn = None,
    relabel: o.Relabel = None,
    skip_unreadable: o.SkipUnreadable = False,
    decimal: o.Decimal = None,
    categorical: o.Categorical = None,
    samples_in: o.SamplesIn = None,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Read pictures or tables into the work directory.

    \b
    Example:
      dacli preprocess ./donuts
      dacli preprocess --source 2025.csv --target 2026.csv --label fault
    """
    from dacli.pipeline import preprocess as stage
    from dacli.report.stages import preprocess_result
    from dacli.store.workdir import Workdir

    reading = o.read_options(
        size, label, domain, id_column, relabel, skip_unreadable, decimal, categorical, samples_in
    )
    with Workdir(workdir) as work:
        done = stage.preprocess(work, paths or [], reading, o.role_flags(sources, target), force)
    show(preprocess_result(done), form)
    tell_preprocessed(workdir, done)
