"""Training data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows


@dataclass(frozen=True)
class Labeled:
    """Rows with their classes."""

    rows: Rows
    y: Array
    """(n,) positions in `classes`."""
    classes: tuple[str, ...]
    weights: Array | None = None
    """(n,) positive: a row counts as that many samples. Every classifier honours them."""

    @staticmethod
    def pooled(parts: Sequence["Labeled"]) -> "Labeled":
        rows = Rows.stack([part.rows for part in parts])
        return Labeled(rows, np.concatenate([part.y for part in parts]), parts[0].classes)

    @property
    def masses(self) -> Array:
        """The weights, or ones."""
        return np.ones(len(self.y)) if self.weights is None else self.weights

    def take(self, chosen: Array) -> "Labeled":
        weights = None if self.weights is None else self.weights[chosen]
        return Labeled(self.rows.take(chosen), self.y[chosen], self.classes, weights)

    def thinned(self, count: int, least: int) -> Array:
        """Return about `count` row numbers, evenly spaced within classes and `least` of each."""
        sizes = self.counts()[self.y]
        wanted = np.maximum(sizes * count // len(sizes), least)
        return np.flatnonzero(self.rank_in_class() * wanted % sizes < wanted)

    def counts(self) -> Array:
        """Return the number of samples of each class."""
        return np.bincount(self.y, minlength=len(self.classes))

    def shares(self) -> Array:
        """Return each class's share of the mass."""
        return self.class_masses() / self.masses.sum()

    def class_masses(self) -> Array:
        return np.bincount(self.y, self.masses, len(self.classes))

    def balanced_shares(self) -> Array:
        """Return the weights, scaled to sum to one and to give every class the same share."""
        shares = self.masses / self.class_masses()[self.y]
        return shares / shares.sum()

    def one_hot(self) -> Array:
        return np.equal.outer(self.y, np.arange(len(self.classes))).astype(float)

    def rank_in_class(self) -> Array:
        """Return, for each sample, how many of its class come before it."""
        by_class = np.argsort(self.y, kind="stable")
        counts = self.counts()
        rank = np.empty_like(by_class)
        rank[by_class] = np.arange(len(rank)) - np.repeat(counts.cumsum() - counts, counts)
        return rank

    def class_means(self, title: str | None = None) -> Array:
        """Return the mean row of each class, (classes, width)."""
        masses = self.masses

        def class_sums(chunk: Array, span: slice) -> tuple[Array, Array]:
            present = np.flatnonzero(np.bincount(self.y[span]))
            members = np.equal.outer(present, self.y[span]) * masses[span]
            return present, members.astype(chunk.dtype) @ chunk

        total = np.zeros((len(self.classes), self.rows.width))
        for present, sums in self.rows.stream(class_sums, title):
            for code, row in zip(present, sums, strict=True):
                total[code] += row
        return total / self.class_masses()[:, None]
