"""The stages of training: on the source alone, then aligning the target in one of two ways."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from dacli.core.arrays import Array
from dacli.methods.alignment.dann import architecture
from dacli.methods.alignment.dann.inputs import NETWORKS, Inputs, View
from dacli.methods.alignment.dann.model import NetworkModel
from dacli.numerics.network.layers import Dense, forward
from dacli.numerics.network.objective import Game, discriminator_accuracy, percent
from dacli.numerics.network.training import train

# A discriminator that cannot grow sharp keeps the game from swinging.
_DISCRIMINATOR_DECAY = 0.005

TURNED_AXES = 10


@dataclass(frozen=True)
class Networks:
    """Feature maps and predictors, and the target as they read it."""

    feature_map: Dense
    predictor: Dense
    target: View
    history: tuple[tuple[float, float], ...] = ()
    """The held-out accuracies of predictor and discriminator after each round so far."""

    def hits(self, inputs: Inputs) -> Array:
        """Return which held-out source rows get their own label."""
        scores = forward([self.feature_map, self.predictor], inputs.source.split.held_out)
        return scores.argmax(axis=2) == inputs.held_out_y

    def model(self, domain: View) -> NetworkModel:
        return NetworkModel.of(domain.entry, self.feature_map, self.predictor)


def played(
    networks: Networks, inputs: Inputs, steps: int, random: Generator, strength: float = 0.0
) -> Networks:
    """Train the layers in place against a new discriminator, which at strength 0 only watches."""
    feature_map = networks.feature_map
    decay = _DISCRIMINATOR_DECAY + 1 / len(inputs.y)
    discriminator = architecture.relu_discriminator(feature_map.values.shape[2], decay, random)
    game = Game(discriminator, [feature_map], [networks.predictor])
    domains = inputs.source.split, networks.target.split
    history = list(networks.history)
    for _ in train(game, *domains, steps, random, inputs.one_hot, strength):
        log_odds = [forward([feature_map, *discriminator], each.held_out) for each in domains]
        history.append((percent(networks.hits(inputs)), discriminator_accuracy(*log_odds)))
    return replace(networks, history=tuple(history))


def shared(
    start: Networks, inputs: Inputs, steps: int, random: Generator, strength: float
) -> Networks:
    """Reverse the gradient into the feature map that both domains pass through."""
    # Slowly enough that the discriminator keeps up.
    rate = min(start.feature_map.rate / 2, architecture.input_rate(architecture.RATE, inputs.width))
    predictor = start.predictor.copy(start.predictor.rate / 2)
    copy = replace(start, feature_map=start.feature_map.copy(rate), predictor=predictor)
    return played(copy, inputs, steps, random, strength)


def turned(start: Networks, inputs: Inputs, steps: int, random: Generator) -> Networks:
    """Reverse the gradient into a linear map of the target alone, on the leading axes.

    The map whitens, rotates and restores the source's covariance. Only the rotation is learned:
    a free matrix tends to squeeze the target onto a part of the source.
    """
    count = min(inputs.width, TURNED_AXES)
    domains = inputs.source.split, start.target.split
    mean = domains[0].training_mean
    leading = [each.holding(each.x[..., :count] - mean[..., :count]) for each in domains]
    roots = [_covariance_root(each.training) for each in leading]
    source, target = (
        each.holding(each.x @ np.linalg.inv(root))
        for each, root in zip(leading, roots, strict=True)
    )
    rotation = architecture.no_rotation(count, min(each.x.shape[1] for each in domains))
    discriminator = architecture.wave_discriminator(count, random)
    source_accuracy, history = percent(start.hits(inputs)), list(start.history)
    # The discriminator gets a head start: the rotation's first steps decide which way it goes.
    for layers, length in (((), steps // 8), ((rotation,), steps)):
        game = Game(discriminator, layers)
        for _ in train(game, source, target, length, random, strength=len(layers)):
            rows = source.held_out, target.held_out @ rotation.matrix()
            log_odds = [forward(discriminator, each) for each in rows]
            history.append((source_accuracy, discriminator_accuracy(*log_odds)))

    matrix = np.tile(np.eye(inputs.width, dtype=np.float32), (NETWORKS, 1, 1))
    matrix[:, :count, :count] = np.linalg.inv(roots[1]) @ rotation.matrix() @ roots[0]
    view = start.target.mapped(lambda x: x @ matrix, mean - mean @ matrix)
    return replace(start, target=view, history=tuple(history))


def _covariance_root(centred: Array) -> Array:
    """Return each network's symmetric square root, kept safely away from singular."""
    values, vectors = np.linalg.eigh(centred.mT.astype(float) @ centred / centred.shape[1])
    floor = 1e-3 * values.mean(axis=1, keepdims=True) + 1e-12
    return vectors * np.sqrt(values + floor)[:, None] @ vectors.mT
