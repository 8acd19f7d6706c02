"""The game of feature map, predictor and discriminator, and its gradients.

A batch holds source rows and then equally many target rows. The discriminator gives the log odds
of Q(z) = P(target | z).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.network.layers import Layer, backward, forward


def target_chance(log_odds: Array) -> Array:
    """Return Q."""
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


def discriminator_accuracy(source_log_odds: Array, target_log_odds: Array) -> float:
    """Return the mean of the two domains' accuracies, in percent."""
    return (percent(source_log_odds <= 0) + percent(target_log_odds > 0)) / 2


def percent(hits: Array) -> float:
    return 100 * int(hits.sum()) / max(hits.size, 1)


def domain_value(source_log_odds: Array, target_log_odds: Array) -> float:
    """Return V = E_T log Q + E_S log(1 - Q), as a mean over the networks."""
    losses = np.logaddexp(0, source_log_odds), np.logaddexp(0, -target_log_odds)
    return -sum(float(loss.mean(dtype=float)) for loss in losses)


@dataclass(frozen=True)
class Game:
    """Predictor and discriminator both read z, which without a feature map is the batch."""

    discriminator: Sequence[Layer]
    feature_map: Sequence[Layer] = ()
    predictor: Sequence[Layer] = ()

    @property
    def layers(self) -> list[Layer]:
        return [*self.feature_map, *self.predictor, *self.discriminator]

    def set_gradients(self, batch: Array, one_hot: Array | None, strength: float) -> None:
        """Give each layer the gradient that it descends.

        That of loss + strength V for the feature map and the predictor, and that of -V for the
        discriminator.
        """
        count = len(batch[0]) // 2
        z = forward(self.feature_map, batch)
        misses = target_chance(forward(self.discriminator, z))
        misses[:, count:] -= 1
        slope_at_z = backward(self.discriminator, misses / count)
        if not self.feature_map:
            return
        slope = -strength * slope_at_z() if strength else np.zeros_like(z)  # The reversal.
        if self.predictor:
            misses = _softmax(forward(self.predictor, z[:, :count])) - one_hot
            slope[:, :count] += backward(self.predictor, misses / count)()
        backward(self.feature_map, slope)


def _softmax(scores: Array) -> Array:
    """In the scores' own type, with the classes first: NumPy is slow along a short last axis."""
    odds = np.ascontiguousarray(scores.transpose(2, 0, 1))
    odds = np.exp(odds - odds.max(axis=0))
    return (odds / odds.sum(axis=0)).transpose(1, 2, 0)
