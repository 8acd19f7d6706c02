"""The figures of `lbp` and `evaluate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.evaluation.scores import shown_order
from dacli.pipeline.evaluate import ScoredRun
from dacli.report.canvas import canvas, short

_PER_ROW = 5
_MOST_NUMBERED_LABELS = 15


def draw_average_patterns(path: Path, classes: Sequence[str], images: Mapping[str, Array]) -> None:
    """Draw a row per variant and a column per label, each variant on one scale of grey."""
    order = shown_order(classes)
    bands = [order[span] for span in spans(len(order), _PER_ROW)]
    height, width = next(iter(images.values())).shape[1:]
    rows = len(images) * len(bands)
    panel_height = 0.4 + 2.8 * min(height / width, 2)
    with canvas(path, 1.2 + 2.8 * len(bands[0]), 0.5 + rows * panel_height) as figure:
        figure.suptitle("Mean source pattern, summed over the eight neighbours")
        grid = figure.subplots(rows, len(bands[0]), squeeze=False)
        for (title, means), panels in zip(images.items(), np.split(grid, len(images)), strict=True):
            for panel in panels.flat[len(order) :]:
                panel.set_axis_off()
            for panel, code in zip(panels.flat, order, strict=False):
                drawn = panel.imshow(means[code], cmap="gray", vmin=0, vmax=means.max() or 1)
                panel.set(title=f"Label = {short(classes[code])}", xticks=[], yticks=[])
            for panel in panels[:, 0]:
                panel.set_ylabel(title)
            figure.colorbar(drawn, ax=panels, shrink=0.8, aspect=12 * len(bands))


def draw_confusions(path: Path, runs: Sequence[ScoredRun]) -> None:
    """Draw each run's confusion matrix, shaded by the share of each true label."""
    columns = min(len(runs), 3)
    rows = -(-len(runs) // columns)
    side = min(2.8 + 0.25 * max(len(run.score.labels) for run in runs), 12)
    with canvas(path, 1 + side * columns, side * rows) as figure:
        grid = figure.subplots(rows, columns, squeeze=False)
        for panel in grid.flat[len(runs) :]:
            panel.set_axis_off()
        for panel, run in zip(grid.flat, runs, strict=False):
            _draw_confusion(panel, run)
        figure.colorbar(
            grid[0, 0].images[0], ax=grid, label="Share of the true label (%)", shrink=0.7
        )


def _draw_confusion(panel: Axes, run: ScoredRun) -> None:
    score = run.score
    shares = 100 * score.confusion / score.confusion.sum(axis=1, keepdims=True)
    panel.imshow(shares, cmap="Blues", vmin=0, vmax=100)
    stale = " (out of date)" if run.out_of_date else ""
    title = f"{short(run.predictions.run['name'])}{stale}: {score.accuracy:.1f}%"
    panel.set(title=title, xlabel="Predicted", ylabel="Reality")
    predicted = list(map(short, score.predicted))
    size = min(10, 500 / max(shares.shape))
    turn = 90 if max(map(len, predicted)) > 2 else 0
    panel.set_xticks(range(len(predicted)), predicted, rotation=turn, fontsize=size)
    panel.set_yticks(range(len(shares)), [short(row.label) for row in score.labels], fontsize=size)
    if max(shares.shape) <= _MOST_NUMBERED_LABELS:
        for (row, column), count in np.ndenumerate(score.confusion):
            ink = "white" if shares[row, column] > 55 else "black"
            panel.text(column, row, str(count), ha="center", va="center", color=ink)
