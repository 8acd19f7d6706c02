"""Per-label accuracy, with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import listing
from dacli.core.labels import NO_CLASS, class_names, encode

_Z_95 = 1.959963984540054


@dataclass(frozen=True)
class LabelScore:
    label: str
    reality: int
    accurate: int

    @property
    def wrong(self) -> int:
        return self.reality - self.accurate

    @property
    def accuracy(self) -> float:
        return 100 * self.accurate / self.reality

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.accurate, self.reality)


@dataclass(frozen=True)
class Score:
    """How predictions compare with the true labels. Accuracies are percentages."""

    labels: tuple[LabelScore, ...]
    """The labels that occur in the target, in the order in which they are shown."""
    unknown: tuple[str, ...]
    """Those of them that no source has."""
    predicted: tuple[str, ...]
    """The labels that can be predicted, in the same manner of order."""
    confusion: Array
    """Counts, (labels, predicted)."""

    @property
    def count(self) -> int:
        return sum(row.reality for row in self.labels)

    @property
    def accuracy(self) -> float:
        return 100 * sum(row.accurate for row in self.labels) / self.count

    @property
    def balanced_accuracy(self) -> float:
        return sum(row.accuracy for row in self.labels) / len(self.labels)

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(sum(row.accurate for row in self.labels), self.count)

    @property
    def balanced_interval(self) -> tuple[float, float]:
        """The labels' own intervals, added in quadrature on each side (Newcombe's method)."""
        limits = np.array([row.interval for row in self.labels])
        margins = limits - [[row.accuracy] for row in self.labels]
        below, above = np.linalg.norm(margins, axis=0) / len(self.labels)
        return float(self.balanced_accuracy - below), float(self.balanced_accuracy + above)


def wilson_interval(hits: int, count: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a share, in percent."""
    middle = hits + _Z_95**2 / 2
    margin = _Z_95 * (hits * (count - hits) / count + _Z_95**2 / 4) ** 0.5
    scale = 100 / (count + _Z_95**2)
    return max(scale * (middle - margin), 0.0), min(scale * (middle + margin), 100.0)


def score(truth: Array, predictions: Array, classes: Sequence[str]) -> Score:
    """Score predicted positions in `classes` against text labels, passing over unlabelled rows."""
    spellings = np.array(list(set(truth.tolist())))
    unknown = class_names(spellings[encode(spellings, classes) == NO_CLASS])
    names = [*classes, *unknown]
    true = encode(truth, names)
    pairs = (true * len(classes) + predictions)[true != NO_CLASS]
    counts = np.bincount(pairs, minlength=len(names) * len(classes)).reshape(len(names), -1)

    shown = shown_order(names)
    rows = [row for row in shown if counts[row].any()]
    columns = [column for column in shown if column < len(classes)]
    accurate = [*counts.diagonal().tolist(), *[0] * len(unknown)]
    labels = (LabelScore(names[row], int(counts[row].sum()), accurate[row]) for row in rows)
    predicted = tuple(classes[column] for column in columns)
    return Score(tuple(labels), unknown, predicted, counts[np.ix_(rows, columns)])


def score_notes(target: str, result: Score, samples: int) -> list[str]:
    """Say what a reader should know if the score is to stand for this many `samples`."""
    notes = []
    if result.count < samples:
        notes.append(f"{target}: scored on the {result.count:,} of {samples:,} with a label")
    if result.unknown:
        notes.append(
            f"{target}: no source has the label {listing(map(repr, result.unknown))}, so its "
            "samples count as wrong (preprocess --relabel OLD=NEW renames a label)"
        )
    return notes


def shown_order(names: Sequence[str]) -> list[int]:
    """Return the positions of labels in the order of tables: sorted, but 1 before -1."""
    order = encode(np.array(class_names(names)), names).tolist()
    signs = encode(np.array(names), ("1", "-1"))
    return order[::-1] if sorted(signs) == [0, 1] else order
