"""The trained networks as plain arrays."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.numerics.network.layers import Activation, Dense, activate
from dacli.numerics.softmax import softmax

# In standard deviations. One wild value must not throw a step of training far off.
_FARTHEST = 10
# Enough rows at once that a wide matrix of weights is not read for a handful.
_WIDE, _WIDE_CHUNK = 1 << 14, 32


@dataclass(frozen=True)
class Scaling:
    center: Array
    scale: Array

    def apply(self, rows: Rows) -> Rows:
        center, scale = self.center.astype(rows.dtype), self.scale.astype(rows.dtype)

        def standardize(x: Array) -> Array:
            x = x - center
            x /= scale
            return np.clip(x, -_FARTHEST, _FARTHEST, out=x)

        return rows.map(standardize)

    def project(
        self, rows: Rows, matrix: Array, finish: Callable[[Array], Array] = np.asarray
    ) -> Array:
        """Return `finish` of the scaled rows times `matrix`, computed a chunk at a time."""
        matrix = matrix.astype(rows.dtype, copy=False)
        size = _WIDE_CHUNK if rows.width > _WIDE else None
        return self.apply(rows).apply(lambda x: finish(x @ matrix), "Projecting", size)


@dataclass(frozen=True)
class Entry:
    """Takes a row x to each network's coordinates, scaled(x) basis mix + offset."""

    scaling: Scaling
    basis: Array
    """(features, directions)."""
    mix: Array
    """(networks, directions, coordinates)."""
    offset: Array
    """(networks, 1, coordinates)."""

    def coordinates(self, rows: Rows) -> Array:
        return self.scaling.project(rows, self.basis).astype(np.float32) @ self.mix + self.offset


@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    """The mean answer of several networks to rows of one domain."""

    kind = "network"
    center: Array
    scale: Array
    weights: Array
    """(features, networks x units)."""
    bias: Array
    """(networks, 1, units)."""
    activation: Activation
    predictor: Array
    """(networks, units + 1, classes), with the bias last."""

    @staticmethod
    def of(entry: Entry, feature_map: Dense, predictor: Dense) -> "NetworkModel":
        """Fold the entry into the feature map's weights."""
        return NetworkModel(
            entry.scaling.center,
            entry.scaling.scale,
            entry.basis @ np.hstack(list(entry.mix @ feature_map.weights), dtype=np.float32),
            entry.offset @ feature_map.weights + feature_map.bias,
            feature_map.activation,
            predictor.values,
        )

    def features(self, rows: Rows) -> Rows:
        """Return z of all networks side by side, (samples, networks x units)."""
        return rows.map(
            lambda x: self._read(Rows.of(x), lambda z: np.hstack(list(z))), (self.bias.size,)
        )

    def probabilities(self, rows: Rows) -> Array:
        def mean_answer(z: Array) -> Array:
            return np.mean([softmax(own) for own in Dense(self.predictor).forward(z)], axis=0)

        return self._read(rows, mean_answer)

    def _read(self, rows: Rows, use: Callable[[Array], Array]) -> Array:
        def finish(sums: Array) -> Array:
            by_network = np.stack(np.hsplit(sums, len(self.bias)))
            return use(activate(by_network + self.bias, self.activation))

        return Scaling(self.center, self.scale).project(rows, self.weights, finish)
