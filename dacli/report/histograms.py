"""What `preprocess --plot` draws for tables: each feature's values in each domain."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.report.canvas import canvas, short

_MOST_FEATURES, _COLUMNS, _BINS = 36, 6, 24


def draw_histograms(path: Path, tables: Mapping[str, Array], names: Sequence[str]) -> list[str]:
    """Return a note on the features that did not fit."""
    total = next(iter(tables.values())).shape[1]
    count = min(total, _MOST_FEATURES)
    columns = min(count, _COLUMNS)
    rows = math.ceil(count / columns)
    with canvas(path, max(6, 2.1 * columns), 1.6 * rows + 1) as figure:
        for feature in range(count):
            axes = figure.add_subplot(rows, columns, feature + 1)
            values = [table[:, feature].astype(float) for table in tables.values()]
            values = [each[~np.isnan(each)] for each in values]
            edges = _edges(np.concatenate(values))
            outlines = [
                axes.stairs(np.histogram(each, edges)[0] / max(len(each), 1), edges)
                for each in values
            ]
            axes.set_title(short(names[feature]) if names else f"feature {feature + 1}", size=9)
            axes.tick_params(labelsize=7)
        figure.supylabel("Share of the domain's values", size=9)
        figure.legend(outlines, map(short, tables), loc="outside upper center", ncols=5)
    return [f"{path} shows the first {count} of {total:,} features"] if count < total else []


def _edges(values: Array) -> Array:
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    margin = 0 if high > low else max(0.5, abs(low) / 100)
    return np.linspace(low - margin, high + margin, _BINS + 1)
