"""The estimators. Exact moments give their population form, a sample's the finite-sample one."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.softmax import softmax
from dacli.scm.invariance import class_invariance_rows, linear_invariance_rows
from dacli.scm.least_squares import LeastSquares, Undefined
from dacli.scm.moments import LinearFit, Moments, centred

Gap = Callable[[Moments], Array]
"""Gives the one row of U, (1, d), that matches a source to the target."""

_SHARPNESS = 1000
_TIE = 1e-12
# A share of the label's variance.
_LEAST_EXPLAINED = 1e-9


@dataclass(frozen=True)
class Estimators:
    """What can be fitted from the sources and the target's mean. It has no target labels."""

    sources: tuple[Moments, ...]
    shares: Array
    """Each source's weight in the pool."""
    target_mean: Array
    solver: LeastSquares
    has_classes: bool = False
    """There is a -1/+1 response for each class, rather than one continuous label."""

    @cached_property
    def pooled(self) -> Moments:
        return Moments.pooled(self.sources, self.shares)

    @cached_property
    def invariance(self) -> Array:
        """CIP's rows of U."""
        if self.has_classes:
            return class_invariance_rows(self.sources, self.shares)
        return linear_invariance_rows(self.sources, self.pooled, self.shares)

    @cached_property
    def cip(self) -> LinearFit:
        return self.solver.fit(self.pooled, self.invariance)

    def marginal_cip(self) -> LinearFit:
        _, rows = centred([source.mean_x for source in self.sources], self.shares)
        return self.solver.fit(self.pooled, rows)

    def mean_gap(self, source: Moments) -> Array:
        """Return DIP's row."""
        return (source.mean_x - self.target_mean)[None]

    def residual_gap(self, source: Moments) -> Array:
        """Return CIRM's row: the mean gap, less what CIP puts down to a shift of the label."""
        gap = self.mean_gap(source)
        return gap - gap @ self.cip.coefficients @ self._theta.T

    def matched(self, source: Moments, gap: Gap) -> LinearFit:
        """Return DIP or CIRM from this source."""
        return self.solver.fit(source, gap(source))

    def rivals(
        self, sources: Sequence[Moments], gap: Gap, optimism: Array | float = 1.0
    ) -> tuple[list[LinearFit], Array]:
        """Return DIP or CIRM from each source, and its share in the weighted variant.

        Each source's risk is multiplied by its `optimism`.
        """
        fits = [self.matched(source, gap) for source in sources]
        risks = np.array(list(map(Moments.risk, sources, fits)))
        losses = optimism * risks + list(map(self.solver.cost, fits, map(gap, sources)))
        if math.isinf(self.solver.penalty):
            return fits, np.eye(len(fits))[np.argmax(losses <= losses.min() * (1 + _TIE))]
        return fits, softmax(-_SHARPNESS * losses[None])[0]

    def weighted(self, gap: Gap) -> LinearFit:
        return LinearFit.blend(*self.rivals(self.sources, gap))

    @cached_property
    def _theta(self) -> Array:
        """(d, K): how far the features' mean moves when the label moves CIP's prediction by 1."""
        within = np.tensordot(self.shares, [source.cov_xy for source in self.sources], 1)
        left, explained, right = np.linalg.svd(self.cip.coefficients.T @ within)
        real = explained > _LEAST_EXPLAINED * self.pooled.var_y.mean()
        if not real.any():
            raise Undefined("CIP's prediction does not vary with the label")
        # A pseudo-inverse, since K classes differ in only K - 1 directions.
        return within @ right[real].T / explained[real] @ left[:, real].T


ESTIMATORS: dict[str, Callable[[Estimators, Moments], LinearFit]] = {
    "OLSSrc": lambda given, base: given.solver.fit(base),
    "SrcPool": lambda given, _: given.solver.fit(given.pooled),
    "DIP": lambda given, base: given.matched(base, given.mean_gap),
    "DIPweigh": lambda given, _: given.weighted(given.mean_gap),
    "CIP": lambda given, _: given.cip,
    "marginal-CIP": lambda given, _: given.marginal_cip(),
    "CIRM": lambda given, base: given.matched(base, given.residual_gap),
    "CIRMweigh": lambda given, _: given.weighted(given.residual_gap),
}
"""By name. The second argument is the source of those that use only one."""
