"""A table whose columns have types: a data frame, or what a Parquet file holds."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from dacli.core.errors import InputError
from dacli.ingest.cells import cell_text, decimal_mark
from dacli.ingest.grid import Frame
from dacli.ingest.values import Coded, Values, as_coded, is_filled, value_at

_DECIMAL_ROWS = 200


@dataclass(frozen=True)
class TypedGrid:
    place: str
    header: list[str]
    columns: list[Values]
    coded_columns: Collection[int]
    index_columns: Collection[int] = ()
    notes: tuple[str, ...] = ()
    delimiter: None = None

    def __post_init__(self) -> None:
        if not (self.columns and self.height):
            raise InputError(f"{self.place}: has no rows or no columns; fill it or leave it out")

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def height(self) -> int:
        return len(is_filled(self.columns[0]))

    def find_decimal(self, text_columns: Collection[int]) -> str | None:
        head = range(min(self.height, _DECIMAL_ROWS))
        return decimal_mark(
            cell
            for column, values in enumerate(self.columns)
            if isinstance(values, Coded) and column not in text_columns
            for cell in (value_at(values, row) for row in head)
            if isinstance(cell, str)
        )

    def parse(self, text_columns: Collection[int], decimal: str) -> Frame:
        columns: list[Values] = []
        for column, values in enumerate(self.columns):
            if isinstance(values, Coded) or column in text_columns:
                coded = as_coded(values)
                columns.append(coded.renamed([cell_text(each, decimal) for each in coded.distinct]))
            else:
                columns.append(values.astype(np.float64, copy=False))
        return Frame(columns, np.arange(self.height))

    def locate(self, index: int, column: int) -> tuple[str, str]:
        return f"row {index + 1}", cell_text(value_at(self.columns[column], index))
