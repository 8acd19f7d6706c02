"""Minibatch training."""

import math
from collections.abc import Iterator
from itertools import count, repeat

import numpy as np

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.numerics.network.adam import Adam
from dacli.numerics.network.folds import Split
from dacli.numerics.network.objective import Game

BATCH = 64
"""Rows of each domain in a step."""
ROUND = 50
"""Steps between two looks at the held-out rows."""


def train(
    game: Game,
    source: Split,
    target: Split,
    steps: int,
    random: np.random.Generator,
    one_hot: Array | None = None,
    strength: float = 0.0,
) -> Iterator[None]:
    """Train the game's layers in place, pausing after each round.

    The reversed gradient rises from 0 to `strength` as in Ganin and others (2016). In the second
    half the steps shrink to nothing, so that the last batches leave no noise in the result.
    """
    adam = Adam(game.layers, momentum=0.5, optimism=2) if strength else Adam(game.layers, 0.9)
    domains = source, target
    rows = [each.folds.batches(steps, BATCH, random) for each in domains]
    for span in spans(steps, ROUND):
        halves = [each.take(own[span]) for each, own in zip(domains, rows, strict=True)]
        labels = repeat(None) if one_hot is None else one_hot.take(rows[0][span], axis=0)
        for step, batch, truth in zip(count(span.start), np.concatenate(halves, 2), labels):
            done = step / steps
            game.set_gradients(batch, truth, strength * math.tanh(5 * done))
            adam.step(min(1, 2 * (1 - done)))
        yield
