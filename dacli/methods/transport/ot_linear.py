"""Optimal transport between Gaussians."""

from dataclasses import dataclass

from dacli.core.arrays import Array
from dacli.methods.alignment.moments import MomentMatching
from dacli.numerics.covariance import least_moving


@dataclass(frozen=True, kw_only=True)
class LinearTransport(MomentMatching):
    """Move the source by the cheapest affine map that gives it the target's mean and covariance.

    Assumption: the target is the source shifted and stretched along perpendicular axes, without a
        rotation or a reflection, and the class shares stay the same.
    Formula: x -> (x - m_S) A + m_T, with A = C_S^(-1/2) (C_S^(1/2) C_T C_S^(1/2))^(1/2) C_S^(-1/2)
        and C = cov + reg (mean variance) I.
    Reference: Flamary, Lounici and Ferrari 2019.
    """

    name = "ot-linear"

    def match(self, source: Array, target: Array) -> Array:
        return least_moving(source, target)
