"""Selective pseudo-labelling."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.methods.base import Adapted, Method, Task
from dacli.numerics.graph import normalised_adjacency, other_neighbours, propagated
from dacli.numerics.kernels import evenly_spaced
from dacli.numerics.principal import principal_axes
from dacli.numerics.sketch import sketched

_SKETCH_COLUMNS = 1024
_GRAPH_AXES = 32
_AXES_ROWS = 2000
_LEAST_BELIEF = 1e-9


@dataclass(frozen=True, kw_only=True)
class SelfTraining(Method):
    """Train again and again on the source and the target samples that the model is surest of.

    Assumption: the source model is mostly right, and the target's classes form clusters.
    Formula: round t of T smooths the probabilities over the target's neighbour graph, scales them
        towards fixed class shares, and adds the surest t / T of each predicted class.
    Reference: Wang and Breckon 2020 (the selection); Zhou et al. 2004 (the smoothing).
    """

    name = "self-training"

    rounds: int = param(5, "How often the classifier is trained again.", ge=1)
    neighbours: int = param(10, "Of each target sample in the graph.", ge=1)
    samples: int = param(
        10_000, "A larger target is linked within random parts of at most this size.", ge=2
    )
    smoothing: float = param(0.6, "The neighbours' share in a sample's belief.", ge=0, le=0.99)
    balance: float = param(
        0.5,
        "The class shares to hold: 0 is what the source model predicts, and 1 the source's own.",
        ge=0,
        le=1,
    )
    source_weight: float = param(0.3, "What a source sample counts in the last round.", gt=0, le=1)

    def adapt(self, task: Task) -> Adapted:
        source, graph = task.source, self._graph(task)
        model = task.source_model
        first = probabilities = model.probabilities(task.target)
        # Left free, the class that gains in one round gains more in the next, until it has all.
        shares = (1 - self.balance) * first.mean(axis=0) + self.balance * source.shares()
        with progress("Self-training", self.rounds) as advance:
            for number in range(1, self.rounds + 1):
                beliefs = _normalised(propagated(graph, probabilities, self.smoothing))
                beliefs = _normalised(beliefs * shares / beliefs.mean(axis=0))
                chosen = surest_of_each_class(beliefs, number / self.rounds)
                guessed = Labeled(task.target, beliefs.argmax(axis=1), source.classes).take(chosen)
                # The source fades, or it would hold the boundary half way.
                fading = self.source_weight ** (number / self.rounds)
                weights = np.repeat([fading, 1], [len(source.y), len(chosen)])
                both = replace(Labeled.pooled([source, guessed]), weights=weights)
                model = task.classifier.fit(both, task.seed)
                probabilities = model.probabilities(task.target)
                advance()
        changed = np.count_nonzero(probabilities.argmax(axis=1) != first.argmax(axis=1))
        return Adapted(probabilities, model, {"labels_changed": int(changed)})

    def _graph(self, task: Task) -> Any:
        x = sketched(task.target, _SKETCH_COLUMNS, task.seed)
        if x.shape[1] > _GRAPH_AXES:
            # In many noisy dimensions a few central samples would be everyone's neighbours.
            center, axes = principal_axes(evenly_spaced(x, _AXES_ROWS), _GRAPH_AXES)
            if axes.size:
                x = Rows.of(x).apply(lambda chunk: (chunk - center) @ axes)
        # The rows are in no meaningful order, so each part is a fair sample of the target.
        parts = np.array_split(np.arange(len(x)), min(-(-len(x) // self.samples), len(x) // 2) or 1)
        if len(parts) > 1:
            add_note(
                f"neighbours were sought within {len(parts):,} random parts of the target; "
                f"-p samples={len(x)} seeks them in all of it"
            )
        count = min(self.neighbours, len(parts[-1]) - 1)
        neighbours = np.vstack([part[other_neighbours(x[part], count)] for part in parts])
        return normalised_adjacency(neighbours, np.ones(neighbours.shape))


def surest_of_each_class(beliefs: Array, share: float) -> Array:
    """Return the rows that are among the surest `share` of their predicted class."""
    order = np.argsort(-beliefs.max(axis=1), kind="stable")
    labels = beliefs.argmax(axis=1)[order]
    members = (order[labels == label] for label in np.unique(labels))
    return np.sort(np.concatenate([rows[: int(np.ceil(share * len(rows)))] for rows in members]))


def _normalised(beliefs: Array) -> Array:
    beliefs = beliefs + _LEAST_BELIEF
    return beliefs / beliefs.sum(axis=1, keepdims=True)
