"""Linear discriminant analysis."""

from dataclasses import dataclass

import numpy as np

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.linear import fit_linear
from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.params import param
from dacli.numerics.products import column_gram

_LEAST_SHRINKAGE = 1e-6


@dataclass(frozen=True, kw_only=True)
class LinearDiscriminant(Classifier):
    """Gaussian classes with one covariance, shrunk towards a multiple of the identity."""

    name = "lda"

    # Far more than suits the source alone: a shift is largest, relative to the source's spread,
    # in the directions where that spread is small.
    shrinkage: float = param(0.3, "The identity's share of the covariance.", ge=0, le=1)

    def fit(self, data: Labeled, seed: int) -> Model:
        width, shares = data.rows.width, data.masses / data.masses.sum()
        priors = data.shares()

        def solve(x: Array) -> tuple[Array, Array]:
            means = (data.one_hot().T * shares) @ x / priors[:, None]
            covariance = column_gram((x - means[data.y]) * np.sqrt(shares)[:, None], np.zeros(1))
            # Classes without any spread leave the nearest mean, at the scale of the data.
            variance = np.trace(covariance) / width or float(np.mean(x**2)) or 1.0
            share = max(self.shrinkage, _LEAST_SHRINKAGE)
            shrunk = (1 - share) * covariance + share * variance * np.eye(len(covariance))
            weights = np.linalg.solve(shrunk, means.T)
            return weights, np.log(priors) - np.einsum("kd,dk->k", means, weights) / 2

        return fit_linear(data.rows.dense(), solve)
