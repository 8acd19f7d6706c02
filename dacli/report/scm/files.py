"""The CSV files of `scm simulate` and `scm estimate`."""

import io
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.report.tables import csv_text, spreadsheet_text

_NUMBER = "%.10g"


def table_bytes(header: Sequence[str], rows: Array) -> bytes:
    content = io.BytesIO()
    content.write(csv_text([list(map(spreadsheet_text, header))]).encode(errors="backslashreplace"))
    np.savetxt(content, rows, _NUMBER, ",")
    return content.getvalue()


def prediction_bytes(ids: Array, predictions: Mapping[str, Array]) -> Iterator[bytes]:
    """Yield a table with the ids and a column per estimator, in pieces."""
    yield csv_text([["id", *predictions]]).encode()
    for span in spans(len(ids), 20_000):
        columns = [map(_NUMBER.__mod__, each[span].tolist()) for each in predictions.values()]
        rows = zip(map(spreadsheet_text, ids[span].tolist()), *columns, strict=True)
        yield csv_text(rows).encode(errors="backslashreplace")
