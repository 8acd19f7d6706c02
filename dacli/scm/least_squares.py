"""Least squares under linear constraints, exact or as a penalty."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.scm.moments import LinearFit, Moments

DEFAULT_PENALTY = 10.0

# These apply once every feature has unit variance, so that units have no say.
_LEAST_CONSTRAINT = 1e-10
_LEAST_EIGENVALUE = 1e-11
_ROUNDING = 1e-13


class SingularSystem(InputError):
    """The features do not determine the coefficients."""


class Undefined(InputError):
    """One estimator's formula divides by zero, though the others may be fine."""


@dataclass(frozen=True)
class LeastSquares:
    """Minimises risk + penalty |U beta|^2 + ridge |beta|^2."""

    penalty: float = math.inf
    """Infinite for the population estimators, which have U beta = 0."""
    ridge: float = 0.0
    features: tuple[str, ...] = ()
    """Their names for messages, where they have any."""
    remedy: str = "raise the ridge"
    """What a message about a singular system advises."""

    def fit(self, moments: Moments, constraints: Array | None = None) -> LinearFit:
        """Solve with the rows of U in `constraints`."""
        width = len(moments.mean_x)
        system = moments.cov_x + self.ridge * np.eye(width)
        scale = np.sqrt(np.diag(system))
        scale[scale == 0] = 1
        system /= np.outer(scale, scale)
        self._require_regular(system, moments.name)

        if constraints is None or self.penalty == 0:
            constraints = np.empty((0, width))
        _, lengths, axes = np.linalg.svd(constraints / scale, full_matrices=False)
        real = lengths > _LEAST_CONSTRAINT * lengths.max(initial=1)
        lengths, axes = lengths[real], axes[real]
        if len(axes) == width and math.isinf(self.penalty):
            return LinearFit(np.zeros_like(moments.cov_xy), moments.mean_y)

        # Woodbury's identity: an infinite penalty is no special case, and a large one loses no
        # digits of the covariance.
        solved = np.linalg.solve(system, np.hstack([axes.T, moments.cov_xy / scale[:, None]]))
        yielding, free = np.hsplit(solved, [len(axes)])
        slack = np.diag(1 / lengths**2 / self.penalty)
        beta = free - yielding @ np.linalg.solve(slack + axes @ yielding, axes @ free)
        beta = _zeros_restored(beta, np.sqrt(moments.var_y)) / scale[:, None]
        intercept = moments.mean_y - moments.mean_x @ beta
        return LinearFit(beta, _zeros_restored(intercept, np.abs(moments.mean_x) @ np.abs(beta)))

    def cost(self, fit: LinearFit, constraints: Array) -> float:
        """Return the penalty term, averaged over the responses."""
        if math.isinf(self.penalty):
            return 0.0
        return self.penalty * float(np.sum((constraints @ fit.coefficients) ** 2, axis=0).mean())

    def optimism(self, moments: Moments) -> float:
        """Return the risk on new rows over that on these, by generalised cross-validation."""
        variances = np.maximum(np.linalg.eigvalsh(moments.cov_x), 0)
        freedom = 1 + np.sum(variances / np.maximum(variances + self.ridge, np.finfo(float).tiny))
        return float(max(1 - freedom / moments.count, _ROUNDING) ** -2)

    def _require_regular(self, system: Array, environment: str) -> None:
        with suppress(np.linalg.LinAlgError):
            # The factor exists exactly if every eigenvalue is above the bound.
            np.linalg.cholesky(system - _LEAST_EIGENVALUE * np.eye(len(system)))
            return
        cause = "some features are constant or linearly dependent"
        if self.features:
            constant = np.diag(system) == 0
            part = np.abs(np.linalg.eigh(system)[1][:, 0])
            involved = np.flatnonzero(constant if constant.any() else part > 1e-4 * part.max())
            names = listing(repr(self.features[at]) for at in involved)
            state = "constant" if constant.any() else "linearly dependent"
            cause = f"{names} {'is' if len(involved) == 1 else 'are'} {state}"
        raise SingularSystem(f"singular system: {cause} in {environment}; {self.remedy}")


def _zeros_restored(values: Array, magnitude: Array) -> Array:
    """Make 0 of what is only the rounding of terms of this magnitude: a reader looks for zeros."""
    return np.where(np.abs(values) <= _ROUNDING * magnitude, 0.0, values)
