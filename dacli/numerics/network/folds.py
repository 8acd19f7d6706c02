"""Which rows each network trains on, and which it is judged on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array

_MOST_HELD_OUT = 1000


@dataclass(frozen=True)
class Folds:
    """Row numbers, (networks, rows). No row is held out from more than one network."""

    training: Array
    held_out: Array

    @staticmethod
    def drawn(y: Array, networks: int, random: np.random.Generator) -> "Folds":
        """Share each class out evenly. The only row of a class is never held out."""
        spare = random.permutation(np.flatnonzero(np.bincount(y)[y] > 1))
        spare = spare[: networks * min(len(spare) // networks, _MOST_HELD_OUT)]
        held_out = spare[np.argsort(y[spare], kind="stable")].reshape(-1, networks).T
        training = np.stack([np.delete(np.arange(len(y)), own) for own in held_out])
        return Folds(training, held_out)

    @staticmethod
    def unlabeled(count: int, networks: int, random: np.random.Generator) -> "Folds":
        return Folds.drawn(np.zeros(count, int), networks, random)

    def weighted(self, weights: Array, random: np.random.Generator) -> "Folds":
        """Return folds of the same sizes in which each row appears in proportion to its weight."""

        def resample(rows: Array) -> Array:
            ends = weights[rows].cumsum()
            marks = (np.arange(len(rows)) + random.random()) * ends[-1] / len(rows)
            return rows[np.searchsorted(ends[:-1], marks)]

        return Folds(*(np.stack(list(map(resample, p))) for p in (self.training, self.held_out)))

    def batches(self, steps: int, size: int, random: np.random.Generator) -> Array:
        """Return (steps, networks, size) training rows; each is used once before any twice."""
        networks, count = self.training.shape
        epochs = np.tile(self.training[:, None], (1, -(-steps * size // count), 1))
        stream = random.permuted(epochs, axis=2).reshape(networks, -1)[:, : steps * size]
        return stream.reshape(networks, steps, size).swapaxes(0, 1)


@dataclass(frozen=True)
class Split:
    """One domain as each network sees it."""

    x: Array
    """(networks, rows, inputs)."""
    folds: Folds

    def take(self, rows: Array) -> Array:
        """Return each network's own `rows`."""
        networks, count, width = self.x.shape
        return self.x.reshape(-1, width).take(rows + count * np.arange(networks)[:, None], axis=0)

    @property
    def training(self) -> Array:
        return self.take(self.folds.training)

    @property
    def training_mean(self) -> Array:
        return self.training.mean(axis=1, keepdims=True, dtype=float).astype(np.float32)

    @cached_property
    def held_out(self) -> Array:
        return self.take(self.folds.held_out)

    def holding(self, x: Array) -> "Split":
        """Return the same rows with other values."""
        return Split(np.ascontiguousarray(x, np.float32), self.folds)
