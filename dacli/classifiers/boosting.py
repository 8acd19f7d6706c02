"""Gradient-boosted trees."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.memory import require_memory
from dacli.core.parallel import job_count
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.numerics.softmax import softmax

_LEAF = -1
# scikit-learn keeps a histogram for each feature and open leaf.
_BIN_BYTES = 20
# On less data the threads spend longer waiting for each other than working.
_THREADED_VALUES = 10**6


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
        scores = rows.apply(self._scores, "Predicting", size)
        return softmax(scores * [0, 1] if scores.shape[1] == 1 else scores)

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
        from sklearn.ensemble import HistGradientBoostingClassifier
        from threadpoolctl import threadpool_limits

        count, width = len(data.y), data.rows.width
        # On wide data the time goes into the bins, which a small source cannot fill anyway.
        bins = int(np.clip(count // 16, 15, 255)) if width > count / 16 else 255
        require_memory(
            width * (count * 13 + min(self.leaves, count) * bins * _BIN_BYTES),
            f"boosting on {count:,} samples with {width:,} features",
            "reduce the features first, as with --normalize pca:100",
        )
        booster = HistGradientBoostingClassifier(
            max_iter=self.rounds,
            learning_rate=self.rate,
            max_leaf_nodes=self.leaves,
            max_bins=bins,
            # The library's 20 would leave a small source without a single split.
            min_samples_leaf=int(np.clip(count // (4 * len(data.classes)), 1, 20)),
            # Without a penalty, leaves of a rare class get huge values and the fit diverges.
            l2_regularization=1.0,
            early_stopping=False,
            random_state=seed,
        )
        threads = job_count() if count * width >= _THREADED_VALUES else 1
        x, edges = data.rows.dense(), None
        if data.weights is not None:
            # scikit-learn's weighted quantiles take many times as long as the trees.
            x, edges = _binned(x, bins)
        with threadpool_limits(threads, user_api="openmp"):
            self.train(booster, x, data)

        # scikit-learn has no public view of these trees; a test holds the copy to its predictions.
        trees = [tree.nodes for outputs in booster._predictors for tree in outputs]
        sizes = np.array([len(tree) for tree in trees])
        roots = sizes.cumsum() - sizes
        nodes = np.concatenate(trees)
        children = np.stack([nodes["left"], nodes["right"]], axis=1)
        thresholds = nodes["num_threshold"].copy()
        if edges is not None:
            thresholds = edges[np.clip(thresholds, 0, bins - 2).astype(int), nodes["feature_idx"]]
        return TreeModel(
            roots.reshape(self.rounds, -1),
            booster._baseline_prediction.ravel(),
            np.where(nodes["is_leaf"], _LEAF, nodes["feature_idx"]),
            thresholds,
            children + np.repeat(roots, sizes)[:, None],
            nodes["value"].copy(),
        )


def _binned(x: Array, bins: int) -> tuple[Array, Array]:
    """Return each value's bin, and the bins' upper edges (bins - 1, columns)."""
    edges = np.quantile(x, np.arange(1, bins) / bins, axis=0, method="averaged_inverted_cdf")
    codes = [edge.searchsorted(column) for edge, column in zip(edges.T, x.T, strict=True)]
    return np.array(codes, dtype=float).T, edges
