"""The optimiser."""

import math
from collections.abc import Sequence

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.network.layers import Layer

_SQUARE_MEMORY = 0.99
_SMALLEST_GRADIENT = 1e-6


class Adam:
    """Adam (Kingma and Ba 2015), for the layers that have a rate.

    In a game plain steps circle around the equilibrium. `optimism` damps that by adding a multiple
    of the change since the last step (Daskalakis and others 2018).
    """

    def __init__(self, layers: Sequence[Layer], momentum: float, optimism: float = 0.0) -> None:
        layers = [layer for layer in layers if layer.rate]
        self._momentum, self._optimism = momentum, optimism
        sizes = [layer.values.size for layer in layers]
        # The layers become parts of one vector, since at these sizes calls cost more than sums.
        self._values = np.concatenate([layer.values.ravel() for layer in layers])
        self._gradient = np.zeros_like(self._values)
        for layer, end in zip(layers, np.cumsum(sizes), strict=True):
            own, shape = slice(end - layer.values.size, end), layer.values.shape
            layer.values = self._values[own].reshape(shape)
            layer.gradient = self._gradient[own].reshape(shape)
        self._rates = np.repeat([layer.rate for layer in layers], sizes).astype(np.float32)
        self._mean, self._square = np.zeros((2, sum(sizes)), np.float32)
        self._last: Array = np.zeros_like(self._mean)
        self._steps = 0

    def step(self, pace: float) -> None:
        """Move each layer against its gradient, by about `pace` times its rate."""
        self._steps += 1
        gradient = self._gradient
        self._mean += (1 - self._momentum) * (gradient - self._mean)
        self._square += (1 - _SQUARE_MEMORY) * (gradient * gradient - self._square)
        unbias = math.sqrt(1 - _SQUARE_MEMORY**self._steps) / (1 - self._momentum**self._steps)
        move = self._mean / (np.sqrt(self._square) + _SMALLEST_GRADIENT)
        move *= self._rates
        move *= pace * unbias
        if self._optimism:
            move, self._last = move + self._optimism * (move - self._last), move
        self._values -= move
