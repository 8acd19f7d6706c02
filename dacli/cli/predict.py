from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import tell, tell_notes, write
from dacli.core.errors import InputError

Run = Annotated[str | None, Option(metavar="NAME", help="The run to use.  [default: the newest]")]


def predict(
    path: Annotated[
        Path | None,
        Argument(
            metavar="PATH",
            help="New data: a table, a matrix, a picture or a folder of pictures.  [default: the "
            "run's target]",
        ),
    ] = None,
    run: Run = None,
    model: Annotated[
        Path | None,
        Option(metavar="FILE", help="A file from `dacli export`, instead of a work directory."),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here instead of standard output."),
    ] = None,
    network: Annotated[
        str | None,
        Option(metavar="FOLDER", help="Where the run's network is, if not on the hub."),
    ] = None,
    device: o.Device = "auto",
    skip_unreadable: o.SkipUnreadable = False,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    samples_in: o.SamplesIn = None,
    sheet: g.Sheet = None,
    form: o.Format = "csv",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Write a run's label and probabilities for each sample of the target, or of new data.

    \b
    Example:
      dacli predict --run ot --output labels.csv
      dacli predict ./new-pictures
      dacli predict new.csv --model model.npz
    """
    from dacli.report.predictions import prediction_text
    from dacli.store.files import write_text
    from dacli.store.workdir import Workdir

    if model and run is not None:
        raise InputError("--run and --model both name a model; leave one out")
    if path is None:
        if model:
            raise InputError(f"--model needs data to label: dacli predict PATH --model {model}")
        from dacli.pipeline import predict as stage

        done = stage.predict(Workdir(workdir), run)
    else:
        from dacli.ingest import ReadOptions
        from dacli.pipeline.predict_new import Request, with_model_file, with_run

        options = ReadOptions(
            skip_unreadable=skip_unreadable,
            decimal=decimal,
            encoding=encoding,
            samples_in=samples_in,
            sheet=sheet,
        )
        asked = Request(path, options, network, device)
        done = with_model_file(model, asked) if model else with_run(Workdir(workdir), run, asked)

    pieces = prediction_text(done, "json" if output and output.suffix == ".json" else form)
    if output:
        write_text(output, pieces)
    else:
        for piece in pieces:
            write(piece)
    tell_notes(done.notes)
    tell(
        f"Wrote {len(done.ids):,} predictions of the run {done.run} for {done.domain} to "
        f"{output or 'standard output'}"
    )
