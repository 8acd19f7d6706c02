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
    """Gaussian classes with one covariance, shrunk towards a multiple of the identity.

    Reference: Ledoit and Wolf, "A well-conditioned estimator for large-dimensional covariance
        matrices", 2004.
    """

    name = "lda"

    shrinkage: float | None = param(
        None, "The identity's share; `auto` is Ledoit and Wolf's estimate.", ge=0, le=1
    )

    def fit(self, data: Labeled, seed: int) -> Model:
        width, counts = data.rows.width, data.counts()

        def solve(x: Array) -> tuple[Array, Array]:
            means = data.one_hot().T @ x / counts[:, None]
            residuals = x - means[data.y]
            covariance = column_gram(residuals, np.zeros(1)) / len(x)
            # Classes without any spread leave the nearest mean, at the scale of the data.
            variance = np.trace(covariance) / width or float(np.mean(x**2)) or 1.0
            share = self.shrinkage
            if share is None:
                share = _ledoit_wolf(residuals, covariance, width)
            share = max(share, _LEAST_SHRINKAGE)
            shrunk = (1 - share) * covariance + share * variance * np.eye(len(covariance))
            weights = np.linalg.solve(shrunk, means.T)
            return weights, np.log(counts / len(x)) - np.einsum("kd,dk->k", means, weights) / 2

        return fit_linear(data.rows.dense(), solve)


def _ledoit_wolf(residuals: Array, covariance: Array, width: int) -> float:
    """Estimate the shrinkage for `width` features, of which `residuals` span a subspace."""
    size = np.sum(covariance**2)
    distance = size - np.trace(covariance) ** 2 / width
    noise = (np.mean(np.einsum("ij,ij->i", residuals, residuals) ** 2) - size) / len(residuals)
    return float(np.clip(noise / distance, 0, 1)) if distance > 0 else 1.0
