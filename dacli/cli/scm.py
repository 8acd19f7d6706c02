import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show, tell, tell_notes, write
from dacli.core.errors import InputError

if TYPE_CHECKING:
    from dacli.ingest import ReadOptions
    from dacli.pipeline.scm.fitting import EstimatorChoice

ModelFile = Annotated[
    Path, Argument(metavar="MODEL.yaml", help="The model; `dacli scm --help` shows one.")
]


def _estimator_choice(
    names: Annotated[
        list[str] | None,
        Option("--estimator", metavar="NAME", help="Show only this one; repeatable."),
    ] = None,
    base: Annotated[
        str | None,
        Option(metavar="NAME", help="The source of OLSSrc, DIP and CIRM.  [default: the first]"),
    ] = None,
    penalty: Annotated[
        float | None,
        Option(metavar="L", help="Weight of the constraints, on samples.  [default: 10]"),
    ] = None,
    ridge: Annotated[
        str | None,
        Option(
            metavar="R|auto",
            help="Added to each feature's variance, on samples; `auto` chooses it on the sources "
            "alone.  [default: 0]",
        ),
    ] = None,
) -> "EstimatorChoice":
    from dacli.pipeline.scm.fitting import EstimatorChoice

    return EstimatorChoice(names or (), base, penalty, ridge)


def _table_options(
    label: o.LabelColumn = None,
    domain: o.DomainColumn = None,
    id_column: o.IdColumn = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    categorical: o.Categorical = None,
    samples_in: o.SamplesIn = None,
) -> "ReadOptions":
    return g.read_options(
        label=label,
        domain=domain,
        id_column=id_column,
        decimal=decimal,
        encoding=encoding,
        categorical=categorical,
        samples_in=samples_in,
    )


Estimators = Annotated["EstimatorChoice", g.Group(_estimator_choice)]
TableReading = Annotated["ReadOptions", g.Group(_table_options)]


def scm(context: Context, debug: o.Debug = False) -> None:
    """Study estimators under linear structural causal models.

    \b
    A model file:
      features: [fever, cough, rash]
      label: illness
      parents:
        fever: {illness: 1}
        cough: {illness: 1, fever: 0.5}
      sources:
        clinic: {}
        ward: {shift: {cough: 1}}
      target: {shift: {cough: 3}, variance: {rash: 2}}

    \b
    Or one that is drawn at random:
      random: {graph: anticausal, features: 10, sources: 6, invariant: 5}

    \b
    Example:
      dacli scm risk model.yaml
      dacli scm simulate model.yaml ./tables
      dacli scm estimate ./tables --label illness
    """
    if context.invoked_subcommand is None:
        write(context.get_help() + "\n")


def simulate(
    model: ModelFile,
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    samples: Annotated[int, Option(min=2, metavar="N", help="Rows per environment.")] = 2000,
    labels: Annotated[
        Literal["continuous", "binary"],
        Option(metavar="continuous|binary", help="The label's value, or its sign as -1 or 1."),
    ] = "continuous",
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
) -> None:
    """Write a table for each of a model's environments.

    \b
    Example:
      dacli scm simulate model.yaml ./tables
      dacli scm simulate model.yaml ./classes --labels binary --samples 500
    """
    from dacli.pipeline.scm import simulate as stage
    from dacli.report.scm.files import table_bytes
    from dacli.report.scm.results import simulation_result
    from dacli.report.tables import spreadsheet_text

    signs = labels == "binary"
    done = stage.simulate(
        model, folder, table_bytes, samples=samples, signs=signs, seed=seed, force=force
    )
    show(simulation_result(done, folder), form)
    tell_notes(done.notes)
    if done.unchanged:
        tell(f"{folder} is up to date: it holds these tables already (--force writes them anyway)")
        return
    inputs = shlex.join([str(folder), "--label", spreadsheet_text(done.model.variables[-1])])
    command = f"run {inputs} --method cirm" if signs else f"scm estimate {inputs}"
    tell(f"Wrote {len(done.files)} tables to {folder}; try `dacli {command}`")


def risk(
    *,
    model: ModelFile,
    samples: Annotated[
        int | None,
        Option(min=2, metavar="N", help="Fit on N rows per environment.  [default: exact moments]"),
    ] = None,
    monte_carlo: Annotated[
        int | None, Option(min=2, metavar="N", help="Also measure each risk on N target rows.")
    ] = None,
    draws: Annotated[
        int,
        Option(
            min=1,
            max=1_000_000,
            metavar="N",
            help="Compare over N draws of a random model, or of the samples.",
        ),
    ] = 1,
    choice: Estimators,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw each estimator's target risk.")
    ] = None,
    seed: o.Seed = 0,
    form: o.Format = "table",
) -> None:
    """Print each estimator's coefficients and exact target risk.

    \b
    Example:
      dacli scm risk model.yaml --monte-carlo 100000 --plot risk.png
      dacli scm risk random.yaml --draws 200 --samples 2000
    """
    from dacli.pipeline.scm import risk as stage
    from dacli.report.scm.results import risk_result, study_result

    if draws == 1:
        risks = stage.risks(model, choice, samples, monte_carlo, seed)
        result, notes = risk_result(risks), risks.fits.notes
        if plot:
            from dacli.report.scm.figures import draw_risks

            draw_risks(plot, risks)
    elif monte_carlo:
        raise InputError("--monte-carlo checks one model; leave it out, or --draws")
    else:
        study = stage.study(model, choice, samples, draws, seed)
        result, notes = study_result(study), study.notes
        if plot:
            from dacli.report.scm.figures import draw_study

            draw_study(plot, study)
    show(result, form)
    tell_notes(notes)
    if plot:
        tell(f"Wrote {plot}")


def estimate(
    *,
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH", help="Tables or a folder of them, or NAME=PATH."),
    ] = None,
    roles: g.RoleInputs,
    reading: TableReading,
    choice: Estimators,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write the target's predictions as CSV."),
    ] = None,
    form: o.Format = "table",
) -> None:
    """Fit the estimators to tables with a continuous label.

    Target labels, if there are any, serve only to report the squared error.

    \b
    Example:
      dacli scm estimate 2023.csv 2024.csv --target 2025.csv --label yield
      dacli scm estimate sites.csv --domain site --target north --label yield -o predicted.csv
    """
    from dacli.pipeline.scm import estimate as stage
    from dacli.pipeline.scm.tables import read_regression
    from dacli.report.scm.files import prediction_bytes
    from dacli.report.scm.results import estimate_result
    from dacli.store.files import output_file

    task = read_regression(paths or [], reading, roles)
    done = stage.estimate(task, choice)
    if output:
        with output_file(output) as file:
            file.writelines(prediction_bytes(task.target.ids, done.predictions))
    show(estimate_result(done), form)
    tell_notes([*task.notes, *done.fits.notes])
    if output:
        tell(f"Wrote {len(task.target.ids):,} predictions for {task.target.name} to {output}")


SCM_COMMANDS = (simulate, risk, estimate)
