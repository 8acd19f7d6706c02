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


@dataclass(frozen=True, eq=False)
class NeighbourModel(Model):
    kind = "neighbours"
    points: Array
    y: Array
    k: int

    def probabilities(self, rows: Rows) -> Array:
        votes = np.zeros((len(rows), self.y.max() + 1))
        neighbours = self.y[nearest(self.points, rows, self.k)]
        np.add.at(votes, (np.arange(len(rows))[:, None], neighbours), 1)
        return votes / self.k


@dataclass(frozen=True, kw_only=True)
class NearestNeighbours(Classifier):
    """The vote of the nearest source samples, by Euclidean distance."""

    name = "knn"

    k: int = param(1, "How many neighbours vote.", ge=1)

    def fit(self, data: Labeled, seed: int) -> Model:
        if self.k > len(data.y):
            raise InputError(f"knn: k is {self.k}, but there are only {len(data.y)} source samples")
        return NeighbourModel(data.rows.dense(), data.y, self.k)
