"""Distances between a source and a target, whose rows come one after the other."""

import numpy as np

from dacli.core.arrays import Array

_RIDGE = 0.01


def marginal_factor(source_count: int, target_count: int) -> Array:
    """Return V (n, 1), where V V' is the MMD matrix of the domains' means, of Frobenius norm 1."""
    return _unit_norm(_contrasts(np.zeros(source_count, int), np.zeros(target_count, int)))


def joint_factor(source_y: Array, target_y: Array, balance: float = 0.5) -> Array:
    """Return V (n, at most classes + 1), where V V' is the MMD matrix of JDA, of Frobenius norm 1.

    `balance` is the weight of the classes' means. The rest goes to the domains' means, which count
    once per class.
    """
    marginal = _contrasts(np.zeros_like(source_y), np.zeros_like(target_y))
    marginal *= np.sqrt((1 - balance) * (source_y.max() + 1))
    return _unit_norm(np.hstack([marginal, np.sqrt(balance) * _contrasts(source_y, target_y)]))


def class_factor(source_y: Array, target_y: Array) -> Array:
    """Return V (n, classes): the gap of each class's means, in units of its sampling noise."""
    contrasts = _contrasts(source_y, target_y)
    return contrasts / np.linalg.norm(contrasts, axis=0)


def a_distance(source: Array, target: Array) -> float:
    """Return 2 (1 - 2 e) for the balanced error e of a linear discriminant between the two."""
    centers = source.mean(axis=0), target.mean(axis=0)
    parts = source - centers[0], target - centers[1]
    within = parts[0].T @ parts[0] / len(source) + parts[1].T @ parts[1] / len(target)
    ridge = _RIDGE * np.trace(within) / len(within) or 1.0
    gap = centers[0] - centers[1]
    normal = np.linalg.solve(within + ridge * np.eye(len(within)), gap)
    margin = normal @ gap / 2
    error = (np.mean(parts[0] @ normal <= -margin) + np.mean(parts[1] @ normal >= margin)) / 2
    return max(2 * (1 - 2 * float(error)), 0.0)


def _contrasts(source_y: Array, target_y: Array) -> Array:
    """Return the weights of the source's mean less the target's, for each class that both have."""
    shared = np.intersect1d(source_y, target_y)
    source, target = np.equal.outer(source_y, shared), np.equal.outer(target_y, shared)
    return np.vstack([source / source.sum(axis=0), target / -target.sum(axis=0)])


def _unit_norm(factor: Array) -> Array:
    return factor / np.sqrt(np.linalg.norm(factor.T @ factor))
