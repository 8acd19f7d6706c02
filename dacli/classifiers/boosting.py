"""Gradient-boosted trees."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.memory import require_memory
from dacli.core.parallel import job_count, thread_map
from dacli.core.params import param
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.numerics.bins import Binned
from dacli.numerics.softmax import softmax

_LEAF = -1
_HISTOGRAM_BYTES = 1 << 30
"""Fewer trees grow at a time if theirs would take more."""


@dataclass(frozen=True, eq=False)
class TreeModel(Model):
    """The nodes of all trees in one table."""

    kind = "trees"
    roots: Array
    """(rounds, outputs). Two classes have one output, the log odds of the second."""
    baseline: Array
    feature: Array
    """The column that each node tests, or -1 in a leaf."""
    threshold: Array
    children: Array
    """(nodes, 2): where to go if the value is at most the threshold, and if it is above."""
    value: Array

    def probabilities(self, rows: Rows) -> Array:
        size = min(max((1 << 16) // self.roots.size, 16), (1 << 21) // rows.width)
        return _probabilities(rows.apply(self._scores, "Predicting", size))

    def _scores(self, x: Array) -> Array:
        node = np.tile(self.roots.ravel(), len(x))
        row_start = np.repeat(np.arange(len(x)) * x.shape[1], self.roots.size)
        values, children = x.ravel(), self.children.ravel()
        moving = np.flatnonzero(self.feature[node] != _LEAF)
        while len(moving):
            here = node[moving]
            above = values[row_start[moving] + self.feature[here]] > self.threshold[here]
            node[moving] = here = children[2 * here + above]
            moving = moving[self.feature[here] != _LEAF]
        return self.baseline + self.value[node].reshape(len(x), *self.roots.shape).sum(axis=1)


@dataclass(frozen=True, kw_only=True)
class Boosting(Classifier):
    """Gradient-boosted trees on histograms of the features."""

    name = "boosting"

    rounds: int = param(100, "Trees per class.", ge=1)
    rate: float = param(0.1, "The share of each tree that is kept.", gt=0, le=1)
    leaves: int = param(31, "The most leaves of a tree.", ge=2)

    def fit(self, data: Labeled, seed: int) -> Model:
        from dacli.numerics.trees import Grower

        count, width = len(data.y), data.rows.width
        # On wide data the time goes into the bins, which a small source cannot fill anyway.
        bins = int(np.clip(count // 16, 15, 255)) if width > count / 16 else 255
        # The usual 20 would leave a small source without a single split.
        least_rows = int(np.clip(count // (4 * len(data.classes)), 1, 20))
        leaves = min(self.leaves, count // least_rows)
        tree_bytes = Grower.bytes_per_bin * bins * width * leaves
        require_memory(
            width * count * 10 + tree_bytes,
            f"boosting on {count:,} samples with {width:,} features",
            "reduce the features first, as with --normalize pca:100",
        )
        binned = Binned.of(data.rows.dense(), bins)

        logs = np.log(data.shares())
        baseline = np.diff(logs) if len(logs) == 2 else logs - logs.mean()
        outputs, masses = len(baseline), data.masses
        scores = np.repeat(baseline[:, None], count, axis=1)
        truth = data.one_hot().T[-outputs:].copy()
        threads = min(job_count(), outputs, max(_HISTOGRAM_BYTES // tree_bytes, 1))
        growers = [Grower(binned, leaves, least_rows, self.rate) for _ in range(threads)]
        trees: dict[tuple[int, int], Array] = {}

        def grow(turn: int, shares: Array, thread: int) -> None:
            for output in range(thread, outputs, threads):
                share = shares[output]
                slopes = masses * (share - truth[output]), masses * share * (1 - share)
                trees[turn, output] = growers[thread].grow(*slopes, scores[output])

        with progress("Training", self.rounds) as advance:
            for turn in range(self.rounds):
                shares = _probabilities(scores.T).T[-outputs:]
                thread_map(partial(grow, turn, shares), range(threads))
                advance()
        return _joined([trees[key] for key in sorted(trees)], baseline, binned.edges)


def _probabilities(scores: Array) -> Array:
    return softmax(np.outer([0, 1], scores).T if scores.shape[1] == 1 else scores)


def _joined(trees: list[Array], baseline: Array, edges: Array) -> TreeModel:
    sizes = np.array([len(tree) for tree in trees])
    roots = sizes.cumsum() - sizes
    nodes = np.concatenate(trees)
    left = nodes["left"] + np.repeat(roots, sizes)
    return TreeModel(
        roots.reshape(-1, len(baseline)),
        baseline,
        np.where(nodes["left"], nodes["feature"], _LEAF),
        np.where(nodes["left"], edges[nodes["bin"]], 0),
        np.column_stack([left, left + 1]),
        nodes["value"].copy(),
    )
