"""The predictions of a grid's cells, as `predict` writes those of a run."""

from pathlib import Path

from dacli.batch.results import Results
from dacli.pipeline.predict import Labelled
from dacli.report.grid_cells import cell_title, cells_result
from dacli.report.predictions import prediction_text
from dacli.store.files import output_file


def write_predictions(results: Results, folder: Path) -> int:
    """Write `cell-N.csv` for each finished cell, and `cells.csv`; return the number of cells."""
    plan = results.plan
    finished = [(cell, found) for cell in plan.cells if (found := results.of(cell))]
    for cell, found in finished:
        target = cell.problem.task.target
        labelled = Labelled(
            cell_title(cell),
            target["name"],
            plan.data.ids(target),
            tuple(found.record["classes"]),
            results.probabilities(found.name),
            found.record["notes"],
        )
        with output_file(folder / f"cell-{cell.number}.csv") as file:
            file.writelines(piece.encode() for piece in prediction_text(labelled, "csv"))
    with output_file(folder / "cells.csv") as file:
        file.write(cells_result(results, "csv").render("csv").encode())
    return len(finished)
