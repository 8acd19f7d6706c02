"""Columns cut into bins of about equal counts."""

from typing import NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map

GROUP = 4
"""Constant columns are added until their number is a multiple of this."""

_VALUES_PER_PIECE = 1 << 19


class Binned(NamedTuple):
    codes: Array
    """(columns, rows): each value's bin within its column, as a byte."""
    starts: Array
    """(columns + 1,): where each column's bins start among those of all columns."""
    edges: Array
    """The upper edge of each bin, which belongs to it."""

    @staticmethod
    def of(x: Array, most_bins: int) -> "Binned":
        codes = np.zeros((x.shape[1] + -x.shape[1] % GROUP, len(x)), np.uint8)

        def cut(span: slice) -> list[Array]:
            columns = x[:, span].T.astype(float, order="C")
            edges = [_edges(column, most_bins) for column in np.sort(columns)]
            codes[span] = list(map(np.searchsorted, edges, columns))
            return edges

        pieces = thread_map(cut, spans(x.shape[1], _VALUES_PER_PIECE // len(x)))
        edges = [each for piece in pieces for each in piece]
        edges += [np.array([np.inf])] * (len(codes) - len(edges))
        starts = np.cumsum([0, *map(len, edges)], dtype=np.uint32)
        return Binned(codes, starts, np.concatenate(edges))


def _edges(ordered: Array, most_bins: int) -> Array:
    """Cut midway between all distinct values if they are few enough, else at quantiles."""
    below = np.flatnonzero(ordered[1:] != ordered[:-1])
    above = below + 1
    if len(below) >= most_bins:
        ranks = np.arange(1, most_bins) * len(ordered)
        below, above = (ranks - 1) // most_bins, ranks // most_bins
    edges = np.append(ordered[below] / 2 + ordered[above] / 2, np.inf)
    return edges[np.append(True, edges[1:] != edges[:-1])]
