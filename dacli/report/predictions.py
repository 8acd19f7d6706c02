"""The rows that `predict` writes."""

import re
from collections.abc import Iterator

import numpy as np

from dacli.core.parallel import spans
from dacli.pipeline.predict import Labelled
from dacli.report.result import json_text, sections_text
from dacli.report.tables import Table, csv_text, spreadsheet_text

_CELLS_PER_PIECE = 200_000
_PLAIN_LINES = re.compile(r"(?:\w[\w ./-]*+\n)*+")


def prediction_text(done: Labelled, form: str) -> Iterator[str]:
    """Yield the output in pieces; as CSV it may run to millions of rows."""
    header = ["id", "label", "confidence", *(f"p_{label}" for label in done.classes)]
    if form == "csv":
        yield csv_text([header])
        yield from _csv_rows(done)
        return
    codes = done.probabilities.argmax(axis=1).tolist()
    rows = [
        (id_, done.classes[code], [row[code], *row])
        for id_, code, row in zip(
            done.ids.tolist(), codes, done.probabilities.tolist(), strict=True
        )
    ]
    if form == "json":
        records = [dict(zip(header, (id_, label, *row), strict=True)) for id_, label, row in rows]
        yield json_text({"run": done.run, "predictions": records})
    else:
        cells = [[id_, label, *(f"{p:.3f}" for p in row)] for id_, label, row in rows]
        yield sections_text([[Table(header, cells, "ll" + "r" * (len(header) - 2))]], form)


def _csv_rows(done: Labelled) -> Iterator[str]:
    labels = np.array(_csv_cells(list(done.classes)), dtype=object)
    # Eight digits keep each row's sum within a millionth of one.
    pattern = "%s,%s" + ",%.8g" * (len(labels) + 1) + "\n"
    for span in spans(len(done.ids), _CELLS_PER_PIECE // len(labels)):
        probabilities = done.probabilities[span]
        cells = np.empty((len(probabilities), len(labels) + 3), dtype=object)
        cells[:, 0] = _csv_cells(done.ids[span].tolist())
        cells[:, 1] = labels[probabilities.argmax(axis=1)]
        cells[:, 2] = probabilities.max(axis=1)
        cells[:, 3:] = probabilities
        yield pattern * len(cells) % tuple(cells.ravel().tolist())


def _csv_cells(texts: list[str]) -> list[str]:
    lines = "\n".join(texts) + "\n"
    if lines.count("\n") == len(texts) and _PLAIN_LINES.fullmatch(lines):
        return texts
    return [csv_text([[spreadsheet_text(text)]])[:-1] for text in texts]
