"""Regression trees for boosting, grown best leaf first on histograms (Ke et al. 2017).

A leaf whose rows have gradients summing to G and curvatures summing to H gets the value
-G / (H + ridge), and lowers the loss in proportion to G^2 / (H + ridge).

Importing this module loads numba. Its loops index with unsigned numbers where that matters,
which saves the test for a negative index.
"""

from functools import partial
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import job_count, spans, thread_map
from dacli.numerics.bins import GROUP, Binned
from dacli.numerics.compiled import compiled

# Without it, leaves of a rare class get huge values and the fit diverges.
_RIDGE = 1.0
_LEAST_CURVATURE = 1e-3
# On less the threads spend longer waiting for each other than working.
_THREADED_VALUES = 200_000

_SUMS = np.dtype([("gradient", float), ("curvature", float), ("rows", np.int64)])
_NODE = np.dtype(
    # Its rows are order[start:end]. The right child follows the left, which is 0 in a leaf.
    [(name, np.int64) for name in ("start", "end", "histogram", "feature", "bin", "left")]
    + [(name, float) for name in ("gradient", "curvature", "gain", "value")]
)


class Grower:
    """The limits of a tree, and the memory in which one grows at a time."""

    bytes_per_bin = _SUMS.itemsize
    """For each leaf."""

    def __init__(self, binned: Binned, leaves: int, least_rows: int, rate: float) -> None:
        self._codes, self._starts = binned.codes, binned.starts
        self._histograms = np.empty((leaves, len(binned.edges)), _SUMS)
        self._least_rows, self._rate = least_rows, float(rate)

    def grow(self, gradients: Array, curvatures: Array, scores: Array) -> Array:
        """Return a tree's nodes, and add the value of each row's leaf to its score."""
        # Sums of float32 values are seldom rounded in float64, so equally good splits tie.
        slopes = np.stack([gradients, curvatures], axis=1, dtype=np.float32)
        nodes = np.zeros(2 * len(self._histograms) - 1, _NODE)
        order = np.tile(np.arange(len(scores), dtype=np.uint32), (2, 1))
        nodes["end"][0] = len(scores)
        given = self._codes, self._starts, slopes, order, nodes, self._histograms

        def sum_rows(node: int, span: slice) -> None:
            _sum_rows(node, span.start, span.stop, *given)

        width, waiting = len(self._codes), 0
        # Each bin gets its rows in the same order, however the features are shared out.
        threads = min(job_count(), self._codes.size // _THREADED_VALUES + 1)
        features = spans(width, GROUP * -(-width // (GROUP * threads)))
        most_rows = _THREADED_VALUES // width if threads > 1 else len(scores)
        while waiting >= 0:
            thread_map(partial(sum_rows, waiting), features)
            waiting = _grow_on(waiting, self._least_rows, most_rows, *given)
        nodes = nodes[: 2 * np.count_nonzero(nodes["left"]) + 1]
        nodes["value"] = -self._rate * nodes["gradient"] / (nodes["curvature"] + _RIDGE)
        _add_leaves(nodes, order[0], scores)
        return nodes


@compiled
def _grow_on(
    summed: int, least_rows: int, most_rows: int,
    codes: Array, starts: Array, slopes: Array, order: Array, nodes: Array, histograms: Array,
) -> int:  # fmt: skip
    """Go on from the node that has just been summed, and return -1 when the tree is complete.

    A node of over `most_rows` is returned instead, to be summed on several threads.
    """
    while True:
        # The node is the root, or one of the last two.
        leaves = (summed + 3) // 2
        size, part = 2 * leaves - 1, histograms[leaves - 1]
        if summed:
            # Only the smaller child is summed. The other is what remains of the parent.
            sibling = nodes[2 * size - 3 - summed]
            rest = histograms[sibling["histogram"]]
            for place in range(len(rest)):
                rest[place]["gradient"] -= part[place]["gradient"]
                rest[place]["curvature"] -= part[place]["curvature"]
                rest[place]["rows"] -= part[place]["rows"]
            _find_split(sibling, starts, rest, least_rows)
        _find_split(nodes[summed], starts, part, least_rows)

        parent = nodes[0]
        for node in nodes[:size]:
            if node["gain"] > parent["gain"]:
                parent = node
        if parent["gain"] <= 0 or size == len(nodes):
            return -1
        start, end = parent["start"], parent["end"]
        middle = _partition(parent, codes, starts, order[0], order[1])
        parent["left"], parent["gain"] = size, 0
        left, right = nodes[size], nodes[size + 1]
        left["start"], left["end"], right["start"], right["end"] = start, middle, middle, end
        left["histogram"] = right["histogram"] = parent["histogram"]
        summed = size + (end - middle <= middle - start)
        nodes[summed]["histogram"] = leaves
        if min(middle - start, end - middle) > most_rows:
            return summed
        first = np.int64(0)  # For a literal, numba would compile the function once more.
        _sum_rows(summed, first, len(codes), codes, starts, slopes, order, nodes, histograms)


@compiled
def _sum_rows(
    number: int, first: int, last: int,
    codes: Array, starts: Array, slopes: Array, order: Array, nodes: Array, histograms: Array,
) -> None:  # fmt: skip
    """Add up a node's rows in the bins of the features from `first` to before `last`."""
    node = nodes[number]
    histogram = histograms[node["histogram"]]
    for sums in histogram[starts[first] : starts[last]]:
        sums["gradient"], sums["curvature"], sums["rows"] = 0, 0, 0
    for feature in range(first, last, GROUP):
        # A group's bins stay in the fastest cache, and its sums need not wait for each other.
        group, offsets = codes[feature:], starts[feature:]
        for row in order[0, node["start"] : node["end"]]:
            gradient, curvature = np.float64(slopes[row, 0]), np.float64(slopes[row, 1])
            for member in range(GROUP):
                sums = histogram[offsets[member] + group[member, row]]
                sums["gradient"] += gradient
                sums["curvature"] += curvature
                sums["rows"] += 1


@compiled
def _find_split(node: Any, starts: Array, histogram: Array, least_rows: int) -> None:
    """Note the node's sums, and its best split if any has a gain."""
    for sums in histogram[: starts[1]]:
        node["gradient"] += sums["gradient"]
        node["curvature"] += sums["curvature"]
    most_rows = node["end"] - node["start"] - least_rows
    if most_rows < least_rows:
        return
    gradient, curvature = node["gradient"], node["curvature"]
    best = unsplit = gradient**2 / (curvature + _RIDGE)
    for feature in range(len(starts) - 1):
        left_gradient, left_curvature, rows = 0.0, 0.0, 0
        for place in range(starts[feature], starts[feature + 1]):
            sums = histogram[np.uint64(place)]
            rows += sums["rows"]
            if rows > most_rows:
                break
            left_gradient += sums["gradient"]
            left_curvature += sums["curvature"]
            right_curvature = curvature - left_curvature
            left, right = left_curvature + _RIDGE, right_curvature + _RIDGE
            worth = left_gradient**2 * right + (gradient - left_gradient) ** 2 * left
            worth /= left * right
            if worth <= best or rows < least_rows:
                continue
            if min(left_curvature, right_curvature) >= _LEAST_CURVATURE:
                best, node["feature"], node["bin"] = worth, feature, place
    node["gain"] = best - unsplit


@compiled
def _partition(node: Any, codes: Array, starts: Array, order: Array, spare: Array) -> int:
    """Put the rows that go left before the others, and return where those start."""
    column, last_left = codes[node["feature"]], node["bin"] - starts[node["feature"]]
    middle, rights = node["start"], 0
    for row in order[node["start"] : node["end"]]:
        # Writing to both sides is quicker than a branch that cannot be foreseen.
        order[middle] = spare[rights] = row
        goes_left = column[row] <= last_left
        middle += goes_left
        rights += 1 - goes_left
    for place in range(rights):
        order[middle + place] = spare[place]
    return middle


@compiled
def _add_leaves(nodes: Array, order: Array, scores: Array) -> None:
    for node in nodes:
        if not node["left"]:
            for row in order[node["start"] : node["end"]]:
                scores[row] += node["value"]
