"""How well trained networks label the source and hide the domain, on rows they never saw."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from dacli.core.arrays import Array
from dacli.methods.alignment.dann.architecture import relu_discriminator
from dacli.methods.alignment.dann.inputs import NETWORKS, Inputs
from dacli.methods.alignment.dann.stages import Networks
from dacli.numerics.network.folds import Folds, Split
from dacli.numerics.network.layers import forward
from dacli.numerics.network.objective import Game, discriminator_accuracy, domain_value, percent
from dacli.numerics.network.training import train

FEWEST_HELD_OUT = 2 * NETWORKS
"""Of each domain."""

_STEPS = 150
# Points above chance at which a discriminator still counts as fooled.
_TOLERATED_LEAD = 10
# Dropping a feature that misleads in the target costs source accuracy, and has to be worth it.
_GAP_WEIGHT = 3


@dataclass(frozen=True)
class Verdict:
    """Accuracies in percent."""

    source_accuracy: float
    guessing_accuracy: float
    """Of always answering the source's commonest label."""
    discriminator_accuracy: float
    domain_value: float
    noise: float
    """The standard error of the discriminator's accuracy if the domains are alike."""

    @staticmethod
    def on(
        networks: Networks, inputs: Inputs, random: Generator, class_weights: Array | None = None
    ) -> "Verdict":
        """Train a new discriminator, because that of the game has been fooled on purpose.

        It reads each row's z from the network that held the row out, and is itself
        cross-validated. With `class_weights` it meets the source in other class shares.
        """
        source_z, target_z = (
            np.concatenate(networks.feature_map.forward(each.split.held_out))
            for each in (inputs.source, networks.target)
        )
        center, scale = source_z.mean(axis=0), source_z.std(axis=0).max() or 1
        source, target = (
            Split(
                np.stack([(z - center) / scale] * NETWORKS),
                Folds.unlabeled(len(z), NETWORKS, random),
            )
            for z in (source_z, target_z)
        )
        if class_weights is not None:
            weights = class_weights[inputs.held_out_y.ravel()]
            source = Split(source.x, source.folds.weighted(weights, random))
        discriminator = relu_discriminator(len(center), 1 / len(source_z), random)
        deque(train(Game(discriminator), source, target, _STEPS, random), maxlen=0)
        log_odds = [forward(discriminator, each.held_out) for each in (source, target)]
        return Verdict(
            percent(networks.hits(inputs)),
            percent(inputs.y == np.bincount(inputs.y).argmax()),
            discriminator_accuracy(*log_odds),
            domain_value(*log_odds),
            25 * math.sqrt(1 / len(source_z) + 1 / len(target_z)),
        )

    @property
    def gap(self) -> float:
        """From 0 to 100: about the Jensen-Shannon divergence, less what chance could give."""
        lead = max(self.discriminator_accuracy - 50, 0)
        return max(lead**2 - (2 * self.noise) ** 2, 0) / 25

    @property
    def risk(self) -> float:
        """What stands in for the target error when outcomes are compared."""
        return 100 - self.source_accuracy + _GAP_WEIGHT * self.gap

    @property
    def beats_chance(self) -> bool:
        return self.discriminator_accuracy > 50 + 3 * self.noise

    @property
    def tells_domains_apart(self) -> bool:
        return self.beats_chance and self.discriminator_accuracy > 50 + _TOLERATED_LEAD

    def lost_the_label(self, before: "Verdict") -> bool:
        """Whether much of the source accuracy's lead over guessing is gone."""
        lost = before.source_accuracy - self.source_accuracy
        return lost > max(5, 0.4 * (before.source_accuracy - self.guessing_accuracy))
