from pathlib import Path
from typing import Annotated

from typer import Option

from dacli.cli import options as o
from dacli.cli.console import tell, tell_notes, write


def predict(
    run: Annotated[
        str | None, Option(metavar="NAME", help="The run to use.  [default: the newest]")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write here instead of standard output."),
    ] = None,
    form: o.Format = "csv",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Write a run's label and probabilities for each target sample.

    \b
    Example:
      dacli predict --run ot --output labels.csv
    """
    from dacli.pipeline import predict as stage
    from dacli.report.predictions import prediction_text
    from dacli.store.files import output_file
    from dacli.store.workdir import Workdir

    ids, predictions, notes = stage.predict(Workdir(workdir), run)
    pieces = prediction_text(ids, predictions, form)
    if output:
        with output_file(output) as file:
            file.writelines(piece.encode(errors="backslashreplace") for piece in pieces)
    else:
        for piece in pieces:
            write(piece)
    tell_notes(notes)
    entry = predictions.run
    tell(
        f"Wrote {len(ids):,} predictions of the run {entry['name']} for "
        f"{entry['target']['name']} to {output or 'standard output'}"
    )
