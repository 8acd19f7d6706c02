"""Nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.numerics.neighbours import nearest

_MOST_FURTHER_VOTERS = 50


@dataclass(frozen=True, eq=False)
class NeighbourModel(Model):
    kind = "neighbours"
    points: Array
    y: Array
    masses: Array
    k: int

    def probabilities(self, rows: Rows) -> Array:
        """Let neighbours vote, the nearest first, until their masses add up to k."""
        needed = np.searchsorted(np.sort(self.masses).cumsum(), self.k) + 1
        count = min(int(needed), len(self.y), self.k + _MOST_FURTHER_VOTERS)
        neighbours = nearest(self.points, rows, count)
        cast = np.diff(self.masses[neighbours].cumsum(axis=1).clip(max=self.k), prepend=0)
        votes = np.zeros((len(rows), self.y.max() + 1))
        np.add.at(votes, (np.arange(len(rows))[:, None], self.y[neighbours]), cast)
        return votes / votes.sum(axis=1, keepdims=True)


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Classifier):
    """The vote of the nearest source samples, by Euclidean distance."""

    name = "knn"
    gives_posteriors = False

    k: int = param(1, "How many neighbours vote.", ge=1)

    def fit(self, data: Labeled, seed: int) -> Model:
        if self.k > len(data.y):
            raise InputError(f"knn: k is {self.k}, but there are only {len(data.y)} source samples")
        # k counts effective samples, or one light neighbour could still decide alone.
        unit = np.average(data.masses, weights=data.masses)
        return NeighbourModel(data.rows.dense(), data.y, data.masses / unit, self.k)
