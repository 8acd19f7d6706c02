"""The predictions of a grid's cells, as `predict` writes those of a run."""

import re
from pathlib import Path

from dacli.batch.plan import Plan
from dacli.batch.results import Results
from dacli.core.errors import InputError
from dacli.pipeline.commands import input_text
from dacli.pipeline.outputs import require_harmless
from dacli.pipeline.predict import Labelled
from dacli.report.grid_cells import cell_title, cells_result
from dacli.report.predictions import prediction_text
from dacli.store.files import output_file

_INDEX, _CELL = "cells.csv", "cell-{}.csv"


def check_folder(plan: Plan, folder: Path) -> None:
    """Refuse a folder whose files would overwrite the grid's data, or be read as more of it."""
    if folder.is_file():
        raise InputError(f"--predictions {folder} is a file; name a folder")
    for given in plan.grid.inputs:
        if folder.resolve().is_relative_to(given.path.resolve()):
            raise InputError(f"--predictions {folder} lies in the data {given.path}; name another")
    read = [*map(input_text, plan.grid.inputs), *filter(None, [plan.grid.options.exclude])]
    for file in (folder / _INDEX, *folder.glob(_CELL.format("*"))):
        require_harmless(file, read, plan.grid.options, None)


def write_predictions(results: Results, folder: Path) -> None:
    """Write `cell-N.csv` for each finished cell, and `cells.csv`, which lists them."""
    plan = results.plan
    finished = {
        folder / _CELL.format(cell.number): (cell, found)
        for cell in plan.cells
        if (found := results.of(cell))
    }
    # What an earlier call left for other cells would pass for this grid's.
    if (folder / _INDEX).is_file():
        for path in set(folder.glob(_CELL.format("*"))) - finished.keys():
            if re.fullmatch(_CELL.format("[0-9]+"), path.name):
                path.unlink()
    for path, (cell, found) in finished.items():
        target = cell.problem.task.target
        labelled = Labelled(
            cell_title(cell),
            target["name"],
            plan.data.ids(target),
            tuple(found.record["classes"]),
            results.probabilities(found.name),
            found.record["notes"],
        )
        with output_file(path) as file:
            file.writelines(piece.encode() for piece in prediction_text(labelled, "csv"))
    with output_file(folder / _INDEX) as file:
        file.write(cells_result(results, "csv").render("csv").encode())
