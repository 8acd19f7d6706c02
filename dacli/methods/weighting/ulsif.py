"""Unconstrained least-squares importance fitting."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import thread_map
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.methods.weighting.base import Ratios, Weighting
from dacli.methods.weighting.domains import Domains
from dacli.numerics.kernels import Landmarks, evenly_spaced, gaussian
from dacli.numerics.products import column_gram, thin_product

_WIDTHS = (2.0, 1.0, 0.5, 0.25)
_REGS = (1.0, 0.1, 0.01, 1e-3, 1e-4)
_FEWEST_ROWS = 5
_QUICK_REG = 1e-4
_LEAST_SLACK = 1e-6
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
        "The bumps' deviation, as a share of the median distance; `auto` by leaving one out.",
        ge=0.001,
        le=1000,
    )
    reg: float | None = param(None, "The ridge on alpha; `auto` by leaving one out.", gt=0)
    landmarks: int = param(100, "How many bumps.", ge=1)

    def ratios(self, domains: Domains) -> Ratios:
        landmarks = Landmarks(evenly_spaced(domains.split(domains.x)[1], self.landmarks))
        width, reg = self._settings(domains.thinned(_CHOOSING_ROWS), landmarks)
        source, target = map(Rows.of, domains.split(domains.x))
        bumps, size = partial(landmarks.bumps, width=width), landmarks.chunk_size
        at_source = source.apply(bumps, size=size)
        goal = sum(target.stream(lambda x, _: _sums(bumps(x)), size=size)) / len(target)
        products = _products(at_source, reg)
        alpha = np.linalg.solve(products + reg * np.eye(len(products)), goal)
        values = Rows.of(at_source).apply(lambda x: np.maximum(x @ alpha, 0), size=size)
        return Ratios(values, {"width": width, "reg": reg})

    def _settings(self, domains: Domains, landmarks: Landmarks) -> tuple[float, float]:
        widths = [self.width] if self.width else list(_WIDTHS)
        regs = [self.reg] if self.reg else list(_REGS)
        settings = list(product(widths, regs))
        if len(settings) == 1 or min(map(len, domains.split(domains.x))) < _FEWEST_ROWS:
            return settings[0]
        distances = Rows.of(domains.x).apply(landmarks.distances, size=landmarks.chunk_size)
        losses = thread_map(
            lambda width: left_out_losses(*domains.split(gaussian(distances, width)), regs), widths
        )
        return settings[int(np.argmin(losses))]


def left_out_losses(source: Array, target: Array, regs: list[float]) -> Array:
    """Return each ridge's squared error, up to a constant, with each row's bumps left out in turn.

    One set of eigenvectors serves all ridges, and the Sherman-Morrison formula all rows.
    """
    values, vectors = np.linalg.eigh(_products(source, min(regs)))
    goal = _sums(target) / len(target) @ vectors

    def fitted(bumps: Array, scale: float) -> tuple[Array, Array]:
        """Return the ratios and phi' (scale H + reg I)^-1 phi, (rows, ridges)."""
        inverses = 1 / np.add.outer(scale * values.clip(0), regs)
        turned = bumps @ vectors.astype(bumps.dtype)
        ratios = thin_product(turned, (goal[:, None] * inverses).astype(bumps.dtype))
        return ratios, thin_product(np.square(turned, out=turned), inverses.astype(bumps.dtype))

    ratios, own = fitted(source, len(source) / (len(source) - 1))
    at_source = ratios / (1 - own / (len(source) - 1)).clip(_LEAST_SLACK)
    ratios, own = fitted(target, 1)
    at_target = (len(target) * ratios - own) / (len(target) - 1)
    return _sums(at_source.clip(0) ** 2) / len(source) / 2 - _sums(at_target.clip(0)) / len(target)


def _products(bumps: Array, reg: float) -> Array:
    """Return H = mean phi phi'. About the mean, float32 is right to far less than most ridges."""
    mean = _sums(bumps) / len(bumps)
    precision = np.float32 if reg >= _QUICK_REG else float
    return column_gram(bumps, mean.astype(precision), precision) / len(bumps) + np.outer(mean, mean)


def _sums(rows: Array) -> Array:
    return np.einsum("ij->j", rows, dtype=float)
