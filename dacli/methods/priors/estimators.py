"""The target's class shares, from a classifier's answers."""

from statistics import NormalDist

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, add_note

ESTIMATORS = ("em", "bbse")

_EM_ROUNDS = 1000
_EM_TOL = 1e-8
_EM_NOTABLE = 1e-6
"""As many rounds again of smaller steps would not change a printed share."""
_LEAST_EVIDENCE = 2.0
"""In standard errors."""


def em_round(likelihoods: Array, shares: Array) -> Array:
    """Return the mean posterior under `shares`, from each row's p(k | x) / source share of k."""
    return shares * (1 / (likelihoods @ shares) @ likelihoods) / len(likelihoods)


def em_shares(probabilities: Array, source_shares: Array) -> Array:
    """Return the most likely shares, from calibrated probabilities (Saerens et al. 2002)."""
    likelihoods, shares = probabilities / source_shares, source_shares
    for _ in range(_EM_ROUNDS):
        previous, shares = shares, em_round(likelihoods, shares)
        if np.abs(shares - previous).max() < _EM_TOL:
            return shares
    if (step := np.abs(shares - previous).max()) > _EM_NOTABLE:
        add_note(
            f"the estimated shares still moved by {step:.0e} after {_EM_ROUNDS:,} rounds of EM"
        )
    return shares


def bbse_shares(confusion: Array, predicted_shares: Array, held_out: int) -> Array:
    """Return the shares that explain the target's predicted labels (Lipton et al. 2018).

    confusion[i, j] is the share of the `held_out` source rows that are predicted i and truly j.
    """
    expected = np.outer(confusion.sum(axis=1), confusion.sum(axis=0))
    correlations = np.linalg.svd(confusion / np.sqrt(expected.clip(1e-300)), compute_uv=False)
    if correlations[-1] * np.sqrt(held_out) < _LEAST_EVIDENCE:
        raise InputError(
            "bbse: the confusion matrix is singular, within its noise: the source model cannot "
            "tell some labels apart; use em, or a better classifier"
        )
    ratios = np.linalg.solve(confusion, predicted_shares)
    if count := np.count_nonzero(ratios < -1e-12):
        add_note(
            f"bbse gave {count} of {len(ratios)} labels a negative share, which was raised to 0: "
            "they are rare in the target, or more than the shares has changed"
        )
    shares = ratios.clip(0) * confusion.sum(axis=0)
    return shares / shares.sum()


def chance_of_difference(source: Array, target: Array) -> float:
    """Return the p-value of Hotelling's test that both have the same mean probabilities."""
    pooled = np.concatenate([source, target])
    spreads, axes = np.linalg.eigh(np.cov(pooled.T) * (1 / len(source) + 1 / len(target)))
    real = spreads > max(1e-9 * spreads[-1], 1e-20)
    if not (freedom := np.count_nonzero(real)):
        return 1.0
    gaps = (source.mean(axis=0) - target.mean(axis=0)) @ axes[:, real]
    # The cube root of a chi-square is nearly normal (Wilson and Hilferty 1931).
    root, variance = np.cbrt(np.mean(gaps**2 / spreads[real])), 2 / (9 * freedom)
    return NormalDist().cdf((1 - variance - root) / variance**0.5)
