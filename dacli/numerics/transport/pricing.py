"""Find promising arcs: those of least reduced cost, -gain - u[row] - v[column].

The potentials cover the first rows and columns of the gains, and an arc is row * len(v) + column.
Both searches return every row's very best arc, which is what the certificate of optimality needs.
A row whose u is NaN is given the one that makes this arc's reduced cost zero.
"""

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.compiled import compiled
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import bands, even_spans

_ROW_STRIDE = 7919


def best_in_groups(gains: Gains, u: Array, v: Array, count: int) -> Array:
    """Return each row's best arc in `count` groups of columns, and the other way round."""
    height, width = len(u), len(v)
    block = gains.block(slice(height), slice(width))
    np.copyto(u, -(block + v).max(axis=1), where=np.isnan(u))
    arcs = []
    for group in spans(width, -(-width // count)):
        columns = group.start + (block[:, group] + v[group]).argmax(axis=1)
        arcs.append(np.arange(height) * width + columns)
    for group in spans(height, -(-height // count)):
        rows = group.start + np.add(block[group].T, u[group], order="C").argmax(axis=1)
        arcs.append(rows * width + np.arange(width))
    return np.concatenate(arcs)


def best_by_scan(gains: Gains, u: Array, v: Array, count: int) -> Array:
    """Return each row's `count` best arcs and each column's best per group of rows, in one pass."""
    height, width = len(u), len(v)
    scan = compiled(_scan_band)

    def scan_group(group: slice) -> Array:
        rows = np.arange(group.start, group.stop)
        best_columns = np.zeros((len(rows), min(count, width)), np.intp)
        best_rows, column_surplus = np.zeros(width, np.intp), np.full(width, -np.inf)
        for band in bands((len(rows), 2 * width)):
            first, stop = group.start + band.start, group.start + band.stop
            # Whole rows of a stored matrix are contiguous, which the compiled loops rely on.
            block = gains.block(slice(first, stop), slice(None if gains.stored else width))
            scan(block, u, v, first, best_columns[band], best_rows, column_surplus)
        return np.append(rows[:, None] * width + best_columns, best_rows * width + np.arange(width))

    return np.concatenate(thread_map(scan_group, even_spans(height, 2 * height / count)))


def _scan_band(
    gains: Array,
    u: Array,
    v: Array,
    first_row: int,
    best_columns: Array,
    best_rows: Array,
    column_surplus: Array,
) -> None:
    width, last = len(v), best_columns.shape[1] - 1
    row_surplus = np.empty(last + 1)
    for index in range(len(gains)):
        row, row_gains, chosen = first_row + index, gains[index], best_columns[index]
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

        if np.isnan(u[row]):
            u[row] = -row_surplus[0]
        potential = u[row]
        for column in range(width):
            surplus = row_gains[column] + potential
            better = surplus > column_surplus[column]
            column_surplus[column] = surplus if better else column_surplus[column]
            best_rows[column] = row if better else best_rows[column]
