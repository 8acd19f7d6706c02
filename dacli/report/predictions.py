"""The rows that `predict` writes."""

from collections.abc import Iterator

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.pipeline.predict import Predictions
from dacli.report.result import json_text, sections_text
from dacli.report.tables import Table, csv_text, spreadsheet_text


def prediction_text(ids: Array, predictions: Predictions, form: str) -> Iterator[str]:
    """Yield the output in pieces; as CSV it may run to millions of rows."""
    header = ["id", "label", "confidence", *(f"p_{label}" for label in predictions.classes)]
    probabilities, codes = predictions.probabilities, predictions.codes
    numbers = np.column_stack([probabilities.max(axis=1), probabilities])

    def rows(span: slice) -> Iterator[tuple[str, str, list[float]]]:
        labels = map(predictions.classes.__getitem__, codes[span].tolist())
        return zip(ids[span].tolist(), labels, numbers[span].tolist(), strict=True)

    if form == "csv":
        yield csv_text([header])
        # Eight digits keep each row's sum within a millionth of one.
        pattern = " ".join(["%.8g"] * numbers.shape[1])
        for span in spans(len(ids), 20_000):
            yield csv_text(
                [spreadsheet_text(id_), spreadsheet_text(label), *(pattern % tuple(row)).split()]
                for id_, label, row in rows(span)
            )
    elif form == "json":
        records = [
            dict(zip(header, (id_, label, *row), strict=True))
            for id_, label, row in rows(slice(None))
        ]
        yield json_text({"run": predictions.run["name"], "predictions": records})
    else:
        cells = [[id_, label, *(f"{p:.3f}" for p in row)] for id_, label, row in rows(slice(None))]
        yield sections_text([[Table(header, cells, "ll" + "r" * numbers.shape[1])]], form)
