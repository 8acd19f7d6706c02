"""From least-squares scores to log probabilities.

The largest one-against-the-rest score passes over a class that lies between two others, and over
a rare one. Penalised discriminant analysis (Hastie, Buja and Tibshirani 1995) does neither. It is
a K x K change of the same scores, in which the penalties count as noise within the classes.
"""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.softmax import fit_temperature
from dacli.scm.moments import LinearFit, Moments

# Classes without any spread would otherwise be infinitely far apart.
_LEAST_NOISE = 1e-9


@dataclass(frozen=True)
class Largest:
    """The class with the largest score wins."""

    temperature: float

    @staticmethod
    def calibrated(scores: Array, classes: Array) -> "Largest":
        """Take held-out scores and their true classes."""
        return Largest(fit_temperature(scores, classes))

    def logits(self, fit: LinearFit, _: Moments) -> LinearFit:
        return LinearFit(fit.coefficients / self.temperature, fit.intercept / self.temperature)


@dataclass(frozen=True)
class Discriminant:
    """The classes are Gaussian in the scores, with one covariance."""

    prior: Array
    reach: float
    """How far new rows lie towards their class's centre, where the training rows lie at 1."""
    temperature: float

    @staticmethod
    def calibrated(
        scores: Array, classes: Array, fit: LinearFit, moments: Moments
    ) -> "Discriminant":
        """Take held-out scores of `fit` and their true classes."""
        prior = moments.class_shares
        mix, distances = _geometry(fit, moments)
        towards = (scores - moments.mean_y) @ mix
        expected = distances[classes].sum()
        found = towards[np.arange(len(classes)), classes].sum()
        reach = float(np.clip(found / expected, 0, 1)) if expected > 0 else 1.0
        likelihoods = towards - reach * distances / 2
        return Discriminant(prior, reach, fit_temperature(likelihoods, classes, 1 / prior[classes]))

    def logits(self, fit: LinearFit, moments: Moments) -> LinearFit:
        mix, distances = _geometry(fit, moments)
        bias = (fit.intercept - moments.mean_y) @ mix - self.reach * distances / 2
        return LinearFit(
            fit.coefficients @ mix / self.temperature, bias / self.temperature + np.log(self.prior)
        )


def _geometry(fit: LinearFit, moments: Moments) -> tuple[Array, Array]:
    """Return inner products with the classes' centres, in the metric of the noise within classes.

    The first, (K, K), gives them from a row's centred scores; the second is each centre's own.
    """
    shares = moments.class_shares
    products = (fit.coefficients / (2 * shares)).T @ moments.class_offsets
    # Woodbury's identity takes the spread between the classes out of the covariance.
    widened = np.linalg.inv((1 + _LEAST_NOISE) * np.eye(len(shares)) - shares[:, None] * products)
    return widened / (2 * shares[:, None]), np.diag(products @ widened)
