"""The threshold of the binary patterns, chosen on source pictures alone."""

from collections.abc import Callable

import numpy as np

from dacli.classifiers.template import Template
from dacli.core.errors import InputError
from dacli.core.labeled import Labeled
from dacli.core.parallel import thread_map
from dacli.features.lbp import LocalPatterns

CANDIDATES = (0.01, 0.015, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5)

_MOST_PICTURES = 1000
_LEAST_PER_CLASS = 30


def score_thresholds(source_with: Callable[[LocalPatterns], Labeled]) -> dict[float, float]:
    """Return the template's leave-one-out balanced source accuracy at each usable threshold."""

    def accuracy(threshold: float) -> float | None:
        source = source_with(LocalPatterns(variant="binary", threshold=threshold))
        sample = source.take(source.thinned(_MOST_PICTURES, _LEAST_PER_CLASS))
        try:
            return Template().fit(sample, seed=0).source_accuracy
        except InputError:  # No difference in some label's pictures reaches this threshold.
            return None

    accuracies = zip(CANDIDATES, thread_map(accuracy, CANDIDATES, "Thresholds"), strict=True)
    scores = {threshold: value for threshold, value in accuracies if value is not None}
    if not scores:
        raise InputError("all source pictures of some label are blank; replace or remove them")
    return scores


def best_threshold(scores: dict[float, float]) -> float:
    """Return the most accurate threshold and, among equals, the one nearest to the default."""
    default = LocalPatterns().threshold
    return max(scores, key=lambda value: (round(scores[value], 9), -abs(np.log(value / default))))
