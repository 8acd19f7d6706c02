"""A table whose columns have types: a data frame, or what a Parquet file holds."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from dacli.core.errors import InputError
from dacli.ingest.cells import cell_text, decimal_mark

_DECIMAL_ROWS = 200


@dataclass(frozen=True)
class TypedGrid:
    place: str
    frame: Any
    index_columns: Collection[int] = ()
    notes: tuple[str, ...] = ()
    delimiter: None = None

    def __post_init__(self) -> None:
        if not self.frame.size:
            raise InputError(f"{self.place}: has no rows or no columns; fill it or leave it out")

    @property
    def header(self) -> list[str]:
        return [cell_text(name).strip() for name in self.frame.columns]

    @property
    def width(self) -> int:
        return int(self.frame.shape[1])

    @property
    def coded_columns(self) -> list[int]:
        return [
            column
            for column, dtype in enumerate(self.frame.dtypes)
            if dtype == "category" and dtype.categories.dtype.kind in "iuf"
        ]

    def find_decimal(self, text_columns: Collection[int]) -> str | None:
        return decimal_mark(
            cell
            for column, dtype in enumerate(self.frame.dtypes)
            if dtype.kind == "O" and column not in text_columns
            for cell in self.frame.iloc[:_DECIMAL_ROWS, column]
            if isinstance(cell, str)
        )

    def parse(self, text_columns: Collection[int], decimal: str) -> Any:
        import pandas as pd

        columns = {}
        for column, (name, series) in enumerate(self.frame.items()):
            if series.dtype.kind in "iuf" and column not in text_columns:
                columns[column] = series.to_numpy(dtype=np.float64, na_value=np.nan)
            else:
                columns[column] = self._as_text(name, series, decimal)
        return pd.DataFrame(columns, copy=False)

    def locate(self, index: int, column: int) -> tuple[str, str]:
        return f"row {index + 1}", cell_text(self.frame.iloc[index, column])

    def _as_text(self, name: object, series: Any, decimal: str) -> Any:
        import pandas as pd

        try:
            codes, distinct = series.factorize()
        except (TypeError, NotImplementedError) as error:
            raise InputError(
                f"{self.place}, column {name!r}: its cells hold several values each; "
                "give every value a column, or leave the column out"
            ) from error
        # Values that differ, such as 1 and "1", can have one text.
        places, texts = pd.factorize(np.array([cell_text(each, decimal) for each in distinct], "O"))
        # pandas gives a missing value the code -1, which picks the last place.
        return pd.Categorical.from_codes(np.append(places, -1)[codes], texts)
