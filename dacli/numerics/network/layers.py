"""Layers, each with its own derivative."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, Self

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array

Activation = Literal["linear", "relu", "sine"]


def activate(sums: Array, activation: Activation) -> Array:
    if activation == "linear":
        return sums
    if activation == "sine":
        return np.sin(sums)
    zeros = np.zeros(sums.shape, sums.dtype)  # NumPy is far slower beside a single zero.
    return np.maximum(sums, zeros, out=zeros)


@dataclass(eq=False)
class Layer(ABC):
    """Maps (networks, rows, inputs) to (networks, rows, outputs), in the type of its values."""

    values: Array
    rate: float = 0.0
    """The size of the optimiser's steps; 0 keeps the layer as it is."""
    decay: float = 0.0
    """The objective includes `decay / 2` times the sum of the squared weights."""

    def __post_init__(self) -> None:
        self.gradient = np.zeros_like(self.values)

    def copy(self, rate: float) -> Self:
        return replace(self, values=self.values.copy(), rate=rate)

    @abstractmethod
    def forward(self, x: Array) -> Array:
        """Return the output, and remember what `backward` needs."""

    @abstractmethod
    def backward(self, slope: Array) -> Callable[[], Array]:
        """Set `gradient` from the objective's slope at the last output.

        The slope at the input is returned as a function, since a first layer has no use for it.
        """


@dataclass(eq=False)
class Dense(Layer):
    """activation(x weights + bias); the last row of `values` is the bias."""

    activation: Activation = "linear"

    @property
    def weights(self) -> Array:
        return self.values[:, :-1]

    @property
    def bias(self) -> Array:
        return self.values[:, -1:]

    def forward(self, x: Array) -> Array:
        self._input = x
        self._sums = x @ self.weights
        self._sums += self.bias
        return activate(self._sums, self.activation)

    def backward(self, slope: Array) -> Callable[[], Array]:
        if self.activation != "linear":
            slope = slope * (np.cos(self._sums) if self.activation == "sine" else self._sums > 0)
        np.matmul(self._input.mT, slope, out=self.gradient[:, :-1])
        if self.decay:
            self.gradient[:, :-1] += self.decay * self.weights
        # Several times faster than a sum over the middle axis.
        np.matmul(_ones(slope.shape[1], slope.dtype), slope, out=self.gradient[:, -1])
        if slope.shape[2] == 1:  # BLAS is slow at an outer product.
            return lambda: slope * self.weights.mT
        return lambda: slope @ np.ascontiguousarray(self.weights.mT)


@dataclass(eq=False)
class TargetRotation(Layer):
    """Turns the second half of a batch, the target's, and leaves the first as it is.

    With S the antisymmetric part of `values`, the rotation is Cayley's 2 (I - S)^-1 - I.
    """

    def matrix(self) -> Array:
        identity = np.eye(self.values.shape[1], dtype=self.values.dtype)
        self._inverse = np.linalg.inv(identity - (self.values - self.values.mT) / 2)
        return 2 * self._inverse - identity

    def forward(self, x: Array) -> Array:
        self._input, self._matrix = x, self.matrix()
        return _times_on_target(x, self._matrix)

    def backward(self, slope: Array) -> Callable[[], Array]:
        half = slope.shape[1] // 2
        by_matrix = self._input[:, half:].mT @ slope[:, half:]
        by_angles = self._inverse.mT @ by_matrix @ self._inverse.mT
        self.gradient[:] = by_angles - by_angles.mT + self.decay * self.values
        return lambda: _times_on_target(slope, self._matrix.mT)


@lru_cache
def _ones(count: int, dtype: DTypeLike) -> Array:
    return np.ones(count, dtype)


def _times_on_target(batch: Array, matrix: Array) -> Array:
    half = batch.shape[1] // 2
    return np.concatenate([batch[:, :half], batch[:, half:] @ matrix], axis=1)


def forward(layers: Sequence[Layer], x: Array) -> Array:
    for layer in layers:
        x = layer.forward(x)
    return x


def backward(layers: Sequence[Layer], slope: Array) -> Callable[[], Array]:
    """Do for a chain what `Layer.backward` does for one layer."""
    for layer in layers[:0:-1]:
        slope = layer.backward(slope)()
    return layers[0].backward(slope)
