"""Catch a headerless file that is taken to lack the label, but lacks a feature instead.

Its labels would be read as the feature next to the label column, and reach the methods.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dacli.core.errors import InputError
from dacli.core.labels import label_key
from dacli.ingest.cells import is_missing, number
from dacli.ingest.named_table import Table
from dacli.ingest.values import as_coded

_Values = Counter[float | str]

# Below 1, since the short file may have a rare label that the others lack.
_LEAST_SHARE_OF_LABELS = 0.9
# A feature with more label values than this cannot be told from the labels.
_MOST_SHARE_IN_FEATURE = 0.75
_MOST_CHANCE = 0.01


def refuse_hidden_labels(tables: Sequence[Table], label: str) -> None:
    """Check headerless tables, whose keys are column numbers; `label` is one of them."""
    labelled = [table for table in tables if label in table.names]
    for table in tables:
        if label in table.names:
            continue
        labels = set(_values(labelled, label))
        # The labels move one place to the left if the missing feature stood before them.
        for key in (str(int(label) - 1), str(int(label) + 1)):
            if key in table.names and _holds_labels(
                _values([table], key), _values(labelled, key), labels
            ):
                raise InputError(
                    f"{table.grid.place}: has one column less than {labelled[0].grid.place}, but "
                    f"its column {list(table.names).index(key) + 1} looks like the labels; add "
                    f"the missing feature or, if the file has no labels, an empty column {label}"
                )


def _holds_labels(column: _Values, feature: _Values, labels: set[float | str]) -> bool:
    """Tell whether `column` is far more like the labels than like the feature it stands for."""

    def share(values: _Values) -> float:
        return sum(values[label] for label in labels) / values.total()

    if not column or share(column) < _LEAST_SHARE_OF_LABELS:
        return False
    # Many a feature is mostly one value, such as 0, that happens to be a label too.
    ((commonest, _),) = column.most_common(1)
    column, feature = (
        values - Counter({commonest: values[commonest]}) for values in (column, feature)
    )
    return (
        bool(column and feature)
        and share(column) >= _LEAST_SHARE_OF_LABELS
        and share(feature) <= _MOST_SHARE_IN_FEATURE
        and share(feature) ** column.total() < _MOST_CHANCE
    )


def _values(tables: Sequence[Table], key: str) -> _Values:
    """Count a column's filled cells, so that text and numbers of the same meaning are equal."""
    values: _Values = Counter()
    for table in tables:
        codes, distinct = as_coded(table.columns[key])
        for cell, count in zip(distinct, np.bincount(codes[codes >= 0]).tolist(), strict=True):
            if isinstance(cell, float):
                values[cell] += count
            elif not is_missing(cell):
                value = number(cell, table.decimal or ".")
                values[label_key(cell) if value is None else value] += count
    return values
