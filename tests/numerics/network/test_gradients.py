import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.numerics.network.layers import Dense, TargetRotation, forward
from dacli.numerics.network.objective import Game, domain_value
from dacli.numerics.softmax import log_softmax

NETWORKS, HALF, WIDTH, UNITS, CLASSES = 2, 6, 3, 5, 4


def drawn_game(activation, dtype=float):
    random = np.random.default_rng(0)

    def dense(inputs, outputs, activation="linear"):
        values = 0.6 * random.normal(size=(NETWORKS, inputs + 1, outputs))
        return Dense(values.astype(dtype), decay=0.1, activation=activation)

    angles = random.normal(size=(NETWORKS, WIDTH, WIDTH)).astype(dtype)
    game = Game(
        [dense(UNITS, 7, activation), dense(7, 1)],
        [dense(WIDTH, WIDTH), TargetRotation(angles, decay=0.2), dense(WIDTH, UNITS, activation)],
        [dense(UNITS, CLASSES)],
    )
    batch = random.normal(size=(NETWORKS, 2 * HALF, WIDTH)).astype(dtype)
    return game, batch, np.eye(CLASSES, dtype=dtype)[random.integers(0, CLASSES, (NETWORKS, HALF))]


def loss_and_value(game, batch, one_hot):
    """Summed over the networks."""
    z = forward(game.feature_map, batch)
    scores = forward(game.predictor, z[:, :HALF]).reshape(-1, CLASSES)
    loss = -np.sum(one_hot.reshape(-1, CLASSES) * log_softmax(scores)) / HALF
    log_odds = forward(game.discriminator, z)
    return np.array([loss, NETWORKS * domain_value(log_odds[:, :HALF], log_odds[:, HALF:])])


def finite_differences(layer, objective, step=1e-6):
    def penalised():
        weights = layer.weights if isinstance(layer, Dense) else layer.values
        return objective() + layer.decay / 2 * np.sum(weights**2)

    slopes = np.empty_like(layer.values)
    for place, value in np.ndenumerate(layer.values.copy()):
        layer.values[place] = value + step
        above = penalised()
        layer.values[place] = value - step
        slopes[place] = (above - penalised()) / (2 * step)
        layer.values[place] = value
    return slopes


@pytest.mark.parametrize("activation", ["linear", "relu", "sine"])
@pytest.mark.parametrize("strength", [0, 1.7])
def test_each_player_descends_its_own_objective(activation, strength):
    game, batch, one_hot = drawn_game(activation)
    game.set_gradients(batch, one_hot, strength)
    for layer in game.layers:
        mix = [0, -1] if layer in game.discriminator else [1, strength]
        expected = finite_differences(layer, lambda m=mix: loss_and_value(game, batch, one_hot) @ m)
        assert_allclose(layer.gradient, expected, atol=1e-6)


def test_single_precision_is_kept_and_is_enough():
    games = []
    for dtype in (np.float32, float):
        game, batch, one_hot = drawn_game("relu", dtype)
        game.set_gradients(batch, one_hot, 2.0)
        assert forward([*game.feature_map, *game.discriminator], batch).dtype == dtype
        games.append(game)
    for single, double in zip(*(game.layers for game in games), strict=True):
        assert_allclose(single.gradient, double.gradient, atol=1e-4)


def test_a_rotation_turns_the_target_alone_and_keeps_lengths():
    game, batch, _ = drawn_game("linear")
    turned = game.feature_map[1].forward(batch)
    assert_array_equal(turned[:, :HALF], batch[:, :HALF])
    assert np.abs(turned - batch).max() > 1
    assert_allclose(np.linalg.norm(turned, axis=2), np.linalg.norm(batch, axis=2))
