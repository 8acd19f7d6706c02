"""The layers of each player as they start, with their rates and weight decay."""

import math

import numpy as np
from numpy.random import Generator

from dacli.classifiers.logistic import Logistic
from dacli.methods.alignment.dann.inputs import NETWORKS, Inputs
from dacli.numerics.network.layers import Activation, Dense, TargetRotation

RATE = 0.02
DISCRIMINATOR_UNITS = 32

_WAVES = 64


def linear_network(inputs: Inputs) -> tuple[Dense, Dense]:
    """Return a feature map and predictor that, left unaligned, are the default logistic model.

    z has one entry per class. The predictor stays the identity: it would add no freedom, only a
    way to hide a gap between the domains in a small z.
    """
    classes = inputs.class_count
    # For two classes the usual penalty is on the difference of the two columns.
    ridge = (2 if classes == 2 else 1) / (Logistic().C * len(inputs.y) * inputs.unit**2)
    weights = np.zeros((NETWORKS, inputs.width + 1, classes), np.float32)
    identity = np.tile(np.eye(classes + 1, classes, dtype=np.float32), (NETWORKS, 1, 1))
    return Dense(weights, input_rate(4 * RATE, inputs.width), ridge), Dense(identity)


def relu_network(inputs: Inputs, units: int, random: Generator) -> tuple[Dense, Dense]:
    """Return a feature map and predictor whose decay grows with the coordinates per sample."""
    decay = (0.4 * inputs.width / len(inputs.y) + 3e-4) / inputs.unit
    return (
        _drawn(inputs.width, units, "relu", input_rate(RATE, inputs.width), decay, random),
        _drawn(units, inputs.class_count, "linear", RATE, decay, random),
    )


def relu_discriminator(width: int, decay: float, random: Generator) -> list[Dense]:
    return [
        _drawn(width, DISCRIMINATOR_UNITS, "relu", RATE, decay, random),
        _drawn(DISCRIMINATOR_UNITS, 1, "linear", RATE, decay, random, gain=0.3),
    ]


def wave_discriminator(width: int, random: Generator) -> list[Dense]:
    """Return a discriminator for whitened rows that sees shapes from the first step.

    With equal means and covariances ReLU units learn slowly, and mostly from the tails, which
    often turn the target the wrong way.
    """
    return [
        _drawn(width, _WAVES, "sine", RATE / 2, 0, random, gain=2.5),
        _drawn(_WAVES, 1, "linear", RATE, 0.05, random, gain=0),
    ]


def no_rotation(width: int, samples: int) -> TargetRotation:
    """Return the identity. Its decay keeps it from drifting where the data shows no direction."""
    angles = np.zeros((NETWORKS, width, width), np.float32)
    return TargetRotation(angles, input_rate(RATE / 3, width), 4 * width / samples)


def input_rate(rate: float, width: int) -> float:
    """Adam moves every weight by about its rate, so a layer of many inputs needs a lower one."""
    return rate * min(1, 3 / math.sqrt(width))


def _drawn(
    width: int,
    units: int,
    activation: Activation,
    rate: float,
    decay: float,
    random: Generator,
    gain: float = 1,
) -> Dense:
    """All networks start alike, so that a unit means much the same in each."""
    values = random.standard_normal((width + 1, units), np.float32)
    values[:-1] *= gain / math.sqrt(width)
    values[-1] *= {"linear": 0, "relu": 0.5, "sine": math.pi}[activation]
    return Dense(np.tile(values, (NETWORKS, 1, 1)), rate, decay, activation)
