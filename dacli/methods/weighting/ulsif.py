"""Unconstrained least-squares importance fitting."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from dacli.classifiers.held_out import fold_numbers
from dacli.core.arrays import Array
from dacli.core.parallel import thread_map
from dacli.core.params import param
from dacli.methods.weighting.base import Ratios, Weighting
from dacli.methods.weighting.domains import Domains
from dacli.numerics.kernels import Landmarks, evenly_spaced, gaussian

_WIDTHS = (2.0, 1.0, 0.5, 0.25)
_REGS = (1.0, 0.1, 0.01, 1e-3, 1e-4)
_FOLDS = 5
_CHOOSING_ROWS = 4000


@dataclass(frozen=True, kw_only=True)
class LeastSquaresImportance(Weighting):
    """Fit the density ratio itself by least squares, as a sum of Gaussian bumps.

    Assumption: p(y | x) is the same in both domains, and the target lies where the source has
        samples.
    Formula: w = max(0, alpha'phi(x)), with alpha = (mean_S phi phi' + reg I)^-1 mean_T phi and a
        bump phi at each of some target rows.
    Reference: Kanamori et al. 2009, who clip alpha where we clip w.
    """

    name = "ulsif"

    width: float | None = param(
        None,
        "The bumps' deviation, as a share of the median distance; `auto` by five folds.",
        ge=0.001,
        le=1000,
    )
    reg: float | None = param(None, "The ridge on alpha; `auto` by five folds.", gt=0)
    landmarks: int = param(100, "How many bumps.", ge=1)

    def ratios(self, domains: Domains) -> Ratios:
        landmarks = Landmarks(evenly_spaced(domains.split(domains.x)[1], self.landmarks))
        width, reg = self._settings(domains.thinned(_CHOOSING_ROWS), landmarks)
        source, target = domains.split(gaussian(landmarks.distances(domains.x), width))
        source = source.astype(float)
        alpha = _coefficients(source.T @ source / len(source), target.mean(0, float), [reg])
        return Ratios(np.maximum(source @ alpha[:, 0], 0), {"width": width, "reg": reg})

    def _settings(self, domains: Domains, landmarks: Landmarks) -> tuple[float, float]:
        widths = [self.width] if self.width else list(_WIDTHS)
        regs = [self.reg] if self.reg else list(_REGS)
        settings = list(product(widths, regs))
        data = domains.labeled()
        if len(settings) == 1 or data.counts().min() < _FOLDS:
            return settings[0]
        distances, folds = landmarks.distances(domains.x), domains.split(fold_numbers(data, _FOLDS))
        losses = thread_map(
            lambda width: _held_out_losses(domains.split(gaussian(distances, width)), folds, regs),
            widths,
        )
        return settings[int(np.argmin(losses))]


def _coefficients(products: Array, goal: Array, regs: list[float]) -> Array:
    """Return alpha for each ridge, as columns."""
    identity = np.eye(len(goal))
    return np.column_stack([np.linalg.solve(products + reg * identity, goal) for reg in regs])


def _held_out_losses(
    bumps: tuple[Array, Array], folds: tuple[Array, Array], regs: list[float]
) -> Array:
    """Return each ridge's squared error, up to a constant."""
    sources, targets = (
        [part[fold_of == fold].astype(float) for fold in range(_FOLDS)]
        for part, fold_of in zip(bumps, folds, strict=True)
    )
    products = _others_mean([part.T @ part for part in sources], sources)
    goals = _others_mean([part.sum(axis=0) for part in targets], targets)
    losses = np.zeros(len(regs))
    for fold in range(_FOLDS):
        alphas = _coefficients(products[fold], goals[fold], regs)
        losses += (np.maximum(sources[fold] @ alphas, 0) ** 2).sum(axis=0) / (2 * len(bumps[0]))
        losses -= np.maximum(targets[fold] @ alphas, 0).sum(axis=0) / len(bumps[1])
    return losses


def _others_mean(sums: list[Array], folds: list[Array]) -> list[Array]:
    """Turn each fold's sum into the mean over all other folds."""
    total, count = np.sum(sums, axis=0), sum(map(len, folds))
    return [(total - own) / (count - len(fold)) for own, fold in zip(sums, folds, strict=True)]
