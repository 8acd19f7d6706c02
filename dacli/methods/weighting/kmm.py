"""Kernel mean matching."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.core.params import param
from dacli.methods.alignment.thinning import landmarks_note
from dacli.methods.weighting.base import Ratios, Weighting
from dacli.methods.weighting.domains import Domains
from dacli.numerics.descent import minimize
from dacli.numerics.kernels import Landmarks, evenly_spaced


@dataclass(frozen=True, kw_only=True)
class KernelMeanMatching(Weighting):
    """Weight source samples so that their mean in a kernel's feature space is the target's.

    Assumption: p(y | x) is the same in both domains, and the target lies where the source has
        samples.
    Formula: minimise |mean_S w phi(x) - mean_T phi(x)|^2 + reg mean_S (w - 1)^2 over w >= 0 with
        mean 1, for a Gaussian kernel taken through landmarks.
    Reference: Huang et al. 2007. The ridge, in place of their bound on w, is our addition.
    """

    name = "kmm"

    width: float = param(
        1.0, "The kernel's deviation, as a share of the median distance.", ge=0.001, le=1000
    )
    reg: float | None = param(
        None, "Holds the weights near 1; `auto` follows the means' noise, (1/nS + 1/nT) / 4.", gt=0
    )
    landmarks: int = param(128, "With as many as there are samples, the kernel is exact.", ge=1)

    def ratios(self, domains: Domains) -> Ratios:
        landmarks = Landmarks(evenly_spaced(domains.x, self.landmarks))
        source, target = domains.split(landmarks.features(domains.x, self.width))
        reg = self.reg or float(f"{(1 / len(source) + 1 / len(target)) / 4:.3g}")
        weights = matching_weights(source, target.mean(axis=0, dtype=float), reg)
        note = landmarks_note(self.landmarks, len(domains.x))
        return Ratios(weights, {"reg": reg}, approximation=note)


def matching_weights(features: Array, goal: Array, reg: float) -> Array:
    """Solve the dual, which has one variable per feature: w = max(0, b + features beta)."""
    center = features.mean(axis=0, dtype=float)
    centred = features - center
    variances, axes = np.linalg.eigh(centred.T @ centred / len(features))
    spreads = variances.clip(0) + reg
    basis = axes / np.sqrt(spreads)
    gap = (goal - center) @ basis

    def weights_at(point: Array) -> Array:
        return np.maximum(point[0] + centred @ (basis @ point[1:]), 0)

    def dual(point: Array) -> tuple[float, Array]:
        weights, pull = weights_at(point), reg * point[1:] / spreads
        value = np.mean(weights**2) / 2 - point[0] + (pull / 2 - gap) @ point[1:]
        reached = weights @ centred @ basis / len(weights)
        return float(value), np.append(weights.mean() - 1, reached + pull - gap)

    point, converged = minimize(dual, np.append(1, gap), 1e-4 * np.linalg.norm(gap).clip(1))
    if not converged:
        raise SolverError("kmm: the weights did not converge; raise -p reg")
    return weights_at(point)
