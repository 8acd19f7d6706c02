"""Correlation alignment."""

from dataclasses import dataclass

from dacli.core.arrays import Array
from dacli.methods.alignment.moments import MomentMatching
from dacli.numerics.covariance import recolouring


@dataclass(frozen=True, kw_only=True)
class CorrelationAlignment(MomentMatching):
    """Whiten the source, and give it the covariance and the mean of the target.

    Assumption: the shift is an affine distortion that matching two moments undoes, and the class
        shares stay the same.
    Formula: x -> (x - m_S) C_S^(-1/2) C_T^(1/2) + m_T, with C = cov + reg (mean variance) I.
    Reference: Sun, Feng and Saenko 2016. They standardise each domain first, which matches the
        means, and use reg = 1.
    """

    name = "coral"

    def match(self, source: Array, target: Array) -> Array:
        return recolouring(source, target)
