"""Find promising arcs: those of least reduced cost, -gain - u[row] - v[column].

The potentials cover the first rows and columns of the gains, and an arc is row * len(v) + column.
Both searches return every row's very best arc, which is what the certificate of optimality needs.
"""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.transport.compiled import compiled

_ARCS_PER_ROW = 8
_ARCS_PER_COLUMN = 4
_ROW_STRIDE = 7919


def best_in_groups(gains: Array, u: Array, v: Array) -> Array:
    """Return each row's best arc in a few groups of columns, and the other way round."""
    height, width = len(u), len(v)
    arcs = []
    for group in spans(width, -(-width // _ARCS_PER_ROW)):
        columns = group.start + (gains[:height, group] + v[group]).argmax(axis=1)
        arcs.append(np.arange(height) * width + columns)
    for group in spans(height, -(-height // _ARCS_PER_ROW)):
        rows = group.start + np.add(gains[group, :width].T, u[group], order="C").argmax(axis=1)
        arcs.append(rows * width + np.arange(width))
    return np.concatenate(arcs)


def best_by_scan(gains: Array, u: Array, v: Array) -> Array:
    """Return each row's few best arcs and each column's best per band, in one compiled pass."""
    height, width = len(u), len(v)
    scan = compiled(_scan_band)

    def scan_band(band: slice) -> Array:
        rows = np.arange(band.start, band.stop)
        best_columns = np.zeros((len(rows), min(_ARCS_PER_ROW, width)), np.intp)
        best_rows = np.zeros(width, np.intp)
        scan(gains, u, v, rows, best_columns, best_rows)
        return np.append(rows[:, None] * width + best_columns, best_rows * width + np.arange(width))

    return np.concatenate(thread_map(scan_band, spans(height, -(-height // _ARCS_PER_COLUMN))))


def _scan_band(
    gains: Array, u: Array, v: Array, rows: Array, best_columns: Array, best_rows: Array
) -> None:
    width, last = len(v), best_columns.shape[1] - 1
    column_surplus = np.full(width, -np.inf)
    row_surplus = np.empty(last + 1)
    for index, row in enumerate(rows):
        row_gains, potential, chosen = gains[row], u[row], best_columns[index]
        for column in range(width):
            surplus = row_gains[column] + potential
            better = surplus > column_surplus[column]
            column_surplus[column] = surplus if better else column_surplus[column]
            best_rows[column] = row if better else best_rows[column]

        row_surplus[:] = to_beat = -np.inf
        # Each row starts somewhere else, or all would pick the same few of many tied columns.
        middle = row * _ROW_STRIDE % width
        for start, stop in ((middle, width), (0, middle)):
            some_gains, some_potentials = row_gains[start:stop], v[start:stop]
            for step in range(stop - start):
                surplus = some_gains[step] + some_potentials[step]
                if surplus > to_beat:
                    place = last
                    while place > 0 and row_surplus[place - 1] < surplus:
                        row_surplus[place] = row_surplus[place - 1]
                        chosen[place] = chosen[place - 1]
                        place -= 1
                    row_surplus[place], chosen[place] = surplus, start + step
                    to_beat = row_surplus[last]
