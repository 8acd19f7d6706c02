"""Relevance factors: how much each part of a picture counts in the template distance."""

import math
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import SolverError
from dacli.core.parallel import serial_blas
from dacli.core.progress import progress
from dacli.numerics.softmax import log_softmax


@dataclass(frozen=True)
class Blocks:
    """Square blocks that tile a picture from the top left; those at the edges may be smaller."""

    planes: int
    height: int
    width: int
    side: int

    @staticmethod
    def over(shape: tuple[int, ...], side: int) -> "Blocks":
        """Tile features of this shape. A table is one row of pixels, each a block of its own."""
        if len(shape) == 3:
            return Blocks(shape[0], shape[1], shape[2], side)
        return Blocks(1, 1, math.prod(shape), 1)

    @property
    def grid(self) -> tuple[int, int]:
        return -(-self.height // self.side), -(-self.width // self.side)

    def sums(self, x: Array) -> Array:
        """Sum rows of features (n, planes x height x width) over each block, (n, blocks)."""
        pixels = x.reshape(len(x), self.planes, self.height, self.width).sum(axis=1)
        if self.side > 1:
            for axis, length in ((1, self.height), (2, self.width)):
                pixels = np.add.reduceat(pixels, np.arange(0, length, self.side), axis=axis)
        return pixels.reshape(len(x), -1)

    def spread(self, values: Array) -> Array:
        """Give each feature the value of its block."""
        down, right = np.arange(self.height) // self.side, np.arange(self.width) // self.side
        return np.tile(values.reshape(self.grid)[np.ix_(down, right)].ravel(), self.planes)


def fit_relevance(distances: Array, y: Array, balance: Array, alpha: float) -> tuple[Array, float]:
    """Return the factors w >= 0 and the temperature tau for distances (n, classes, blocks).

    They minimise mean[-log softmax(-D / tau)_y] + alpha mean[(w - 1)^2], where D = distances @ w,
    the first mean has the weights `balance`, and tau is the mean range of D at w = 1.
    """
    from scipy.optimize import Bounds, minimize

    count, classes, blocks = distances.shape
    tau = float(balance @ np.ptp(distances.sum(axis=2), axis=1))
    if tau == 0:
        return np.ones(blocks), 1.0
    flat, truth = distances.reshape(-1, blocks), (np.arange(count), y)

    def objective(factors: Array) -> tuple[float, Array]:
        logs = log_softmax((flat @ factors).reshape(count, classes) / -tau)
        errors = np.exp(logs)
        errors[truth] -= 1
        loss = alpha * np.mean((factors - 1) ** 2) - balance @ logs[truth]
        slope = (errors * balance[:, None]).ravel() @ flat / -tau
        # Times the number of blocks, so that one tolerance suits a few blocks and many.
        return blocks * loss, blocks * slope + 2 * alpha * (factors - 1)

    with serial_blas(), progress("Relevance factors") as advance:
        result = minimize(
            objective,
            np.ones(blocks),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds(0, np.inf),
            callback=lambda _: advance(),
            options={"gtol": 1e-5, "ftol": 1e-13, "maxiter": 5000},
        )
    if result.status == 1:
        raise SolverError("template: the relevance factors did not converge; raise -c alpha")
    return result.x, tau
