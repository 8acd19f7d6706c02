"""Find promising arcs: those of least reduced cost, -gain - u[row] - v[column].

The potentials cover the first rows and columns of the gains, and an arc is row * len(v) + column.
Both searches return every row's very best arc, which is what the certificate of optimality needs.
A row whose u is NaN is given the one that makes this arc's reduced cost zero.
"""

import math

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans, thread_map
from dacli.numerics.compiled import compiled
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import bands, even_spans

_ROW_STRIDE = 7919
_VECTOR = 64
"""How many numbers an unrolled loop of vector instructions takes at a time."""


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
    """Return each row's `count` best arcs, best first, then each column's best per group of rows.

    It takes one pass, in the precision of the gains.
    """
    height, width = len(u), len(v)
    scan, rough_u, rough_v = compiled(_scan_band), u.astype(gains.dtype), v.astype(gains.dtype)
    best_columns = np.zeros((height, min(count, width)), np.intp)
    lanes = min(_VECTOR * math.ceil(math.sqrt(count * width) / _VECTOR), width)

    def scan_group(group: slice) -> Array:
        best = np.zeros(width, np.int32), np.full(width, -np.inf, gains.dtype)
        for band in bands((group.stop - group.start, 2 * width)):
            rows = slice(group.start + band.start, group.start + band.stop)
            # Whole rows of a stored matrix are contiguous, which the compiled loops rely on.
            block = gains.block(rows, slice(None if gains.stored else width))
            scan(block, rough_u, rough_v, rows.start, lanes, best_columns[rows], *best)
        return best[0].astype(np.intp) * width + np.arange(width)

    of_columns = thread_map(scan_group, even_spans(height, 2 * height / count))
    np.copyto(u, rough_u, where=np.isnan(u))
    return np.append(np.arange(height)[:, None] * width + best_columns, of_columns)


def _scan_band(
    gains: Array,
    u: Array,
    v: Array,
    first_row: int,
    lanes: int,
    best_columns: Array,
    best_rows: Array,
    column_surplus: Array,
) -> None:
    """Column j is in lane j % lanes. A row's best arcs lie in its best lanes, and finding the
    lanes' maxima takes vector instructions only."""
    width, last = len(v), best_columns.shape[1] - 1
    row_surplus, lane_surplus = np.empty(last + 1, v.dtype), np.empty(lanes, v.dtype)
    chosen, best_lanes = np.zeros(last + 1, np.intp), np.zeros(last + 1, np.intp)

    def rank(surplus: float, candidate: int) -> None:
        place = last
        while place > 0 and row_surplus[place - 1] < surplus:
            row_surplus[place], chosen[place] = row_surplus[place - 1], chosen[place - 1]
            place -= 1
        row_surplus[place], chosen[place] = surplus, candidate

    for index in range(len(gains)):
        row, row_gains = first_row + index, gains[index]
        lane_surplus[:] = -np.inf
        for start in range(0, width, lanes):
            for lane in range(min(lanes, width - start)):
                column = np.uintp(start + lane)
                lane_surplus[lane] = max(lane_surplus[lane], row_gains[column] + v[column])

        # Each row starts somewhere else, or all would pick the same few of many tied columns.
        middle = row * _ROW_STRIDE % width
        first_lane, first_column = middle % lanes, middle - middle % lanes
        row_surplus[:] = -np.inf
        for start, stop in ((first_lane, lanes), (0, first_lane)):
            for lane in range(start, stop):
                if lane_surplus[lane] > row_surplus[last]:
                    rank(lane_surplus[lane], lane)
        best_lanes[:] = chosen
        row_surplus[:] = np.nextafter(row_surplus[last], v.dtype.type(-np.inf))
        for lane in best_lanes:
            for start, stop in ((first_column, width), (0, first_column)):
                for place in range(start + lane, stop, lanes):
                    if row_gains[place] + v[place] > row_surplus[last]:
                        rank(row_gains[place] + v[place], place)
        best_columns[index] = chosen

        if np.isnan(u[row]):
            u[row] = -row_surplus[0]
        potential, short_row = u[row], np.int32(row)
        for place in range(width):
            surplus = row_gains[place] + potential
            better = surplus > column_surplus[place]
            column_surplus[place] = surplus if better else column_surplus[place]
            best_rows[place] = short_row if better else best_rows[place]
