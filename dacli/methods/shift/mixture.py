"""Whether the target's mean is a mixture of the source's class means, as under label shift."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dacli.core.arrays import Array
from dacli.methods.shift.chance import DRAWS, LEVEL, lengths, p_value
from dacli.methods.shift.sample import groups
from dacli.numerics.eigen import leading_eigenpairs

_ROUNDS = 3000
_TOL = 1e-7
_LEAST_CURVATURE = 0.25
"""As a share of the class means' noise. Classes that look alike then keep their shares."""


@dataclass(frozen=True)
class Mixture:
    """The means of the source's classes and, last, of the target, with their sampling noise."""

    means: Array
    group: Array
    """Each row's place in `means`."""
    errors: Array
    """Each row's part in the noise of its mean."""
    noise: Array
    """The expected squared error of each mean."""
    source_shares: Array

    @staticmethod
    def of(x: Array, y: Array, copies: Array | float = 1.0) -> "Mixture":
        """Take the source's rows, whose classes are `y`, followed by the target's."""
        group, copies = groups(len(x), y), np.broadcast_to(copies, len(x))
        masses = np.bincount(group, copies)
        parts = copies / masses[group]
        x = x - x.mean(axis=0, dtype=float).astype(x.dtype)
        means = (np.equal.outer(np.arange(len(masses)), group) * parts).astype(x.dtype) @ x
        # A single row has no spread of its own, so its distance from all rows stands in.
        alone = parts == 1
        errors = x - means[group] * ~alone[:, None]
        errors *= (parts / np.sqrt(1 - parts + alone)).astype(x.dtype)[:, None]
        noise = np.bincount(group, np.einsum("ij,ij->i", errors, errors))
        return Mixture(means.astype(float), group, errors, noise, masses[:-1] / masses[:-1].sum())

    def gap(self, shares: Array) -> Array:
        """Return the target's mean less that of a source with these shares."""
        return self.means[-1] - shares @ self.means[:-1]

    def squared_distance(self, shares: Array) -> float:
        """Return the gap's squared length, less what sampling adds to it on average."""
        return max(float(np.sum(self.gap(shares) ** 2) - np.append(shares**2, 1) @ self.noise), 0)

    def best_shares(self) -> Array:
        """Return the shares with the least `squared_distance` (Iyer et al. 2014, without bias)."""
        start, noise = self.source_shares, self.noise[:-1]
        centring = np.eye(len(start)) - 1 / len(start)
        means = centring @ self.means[:-1]
        values, vectors = np.linalg.eigh(means @ means.T - centring * noise @ centring)
        values = np.maximum(values, _LEAST_CURVATURE * noise.min())
        if values[-1] <= 0:
            return start
        curvature = vectors * values @ vectors.T / values[-1]
        pull = (means @ self.gap(start) + noise * start) / values[-1]
        # Accelerated projected gradient (Beck and Teboulle 2009).
        shares = ahead = start
        for step in range(_ROUNDS):
            previous, shares = shares, _on_simplex(ahead + pull - curvature @ (ahead - start))
            if np.abs(shares - ahead).max() < _TOL:
                break
            ahead = shares + step / (step + 3) * (shares - previous)
        return shares

    def explained(self, shares: Array) -> float:
        """Return the part of the mean's squared move that these shares account for."""
        moved = self.squared_distance(self.source_shares)
        return max(1 - self.squared_distance(shares) / moved, 0) if moved else 0.0

    def fits(self, shares: Array, seed: int) -> bool:
        """Say whether sampling alone could leave the gap that these shares leave."""
        flips = coin_flips(len(self.group), np.random.default_rng(seed))
        return p_value([lengths(self.gaps(shares, flips, fitted=False))]) > LEVEL

    def gaps(self, shares: Array, flips: Array, fitted: bool) -> Array:
        """Return the gap, and below it gaps that sampling gives if these shares are true.

        This is the wild bootstrap (Wu 1986). `fitted` shares would have followed the noise.
        """
        draws = flips * np.append(shares, 1).astype(flips.dtype)[self.group] @ self.errors
        if fitted:
            # The mean of a single row is its own error, which no fit removes.
            present = self.means[:-1][(shares > 0) & (np.bincount(self.group)[:-1] > 1)]
            apart = present[1:] - present[:1]
            squares, vectors = leading_eigenpairs(apart @ apart.T)
            axes = (apart.T @ (vectors / np.sqrt(squares))).astype(draws.dtype)
            # Nor does it remove all along an axis that is partly noise itself.
            removed = np.maximum(1 - 2 * np.sqrt(self.noise[:-1].mean() / squares), 0)
            draws -= (draws @ axes * removed.astype(draws.dtype)) @ axes.T
        return np.vstack([self.gap(shares), draws])


def coin_flips(count: int, random: Generator) -> Array:
    """Return a sign for each draw and each of `count` rows."""
    heads = np.frombuffer(random.bytes(DRAWS * count), np.int8).reshape(DRAWS, count) < 0
    return (2 * heads.view(np.int8) - 1).astype(np.float32)


def _on_simplex(point: Array) -> Array:
    """Return the nearest shares (Held et al. 1974)."""
    excess = (np.sort(point)[::-1].cumsum() - 1) / np.arange(1, len(point) + 1)
    return np.maximum(point - excess.max(), 0)
