import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.numerics.network.folds import Folds, Split
from dacli.numerics.network.layers import Dense, forward
from dacli.numerics.network.objective import (
    Game,
    discriminator_accuracy,
    domain_value,
    target_chance,
)
from dacli.numerics.network.training import train


def two_values(share_of_ones):
    """One network's z, all of it both trained on and judged."""
    rows = np.arange(64)[None]
    return Split((rows < 64 * share_of_ones)[..., None].astype(np.float32), Folds(rows, rows))


def played(game, strength=0.0):
    domains = two_values(0.25), two_values(0.75)
    list(train(game, *domains, 1000, np.random.default_rng(0), strength=strength))
    return [forward([*game.feature_map, *game.discriminator], each.x) for each in domains]


def line(slope, rate):
    return Dense(np.array([[[slope], [0]]], np.float32), rate)


def test_worked_example():
    discriminator = [line(0, 0.05)]
    log_odds = played(Game(discriminator))
    best = target_chance(forward(discriminator, np.array([[[0.0], [1.0]]])))
    assert_allclose(best.ravel(), [0.25, 0.75], atol=5e-5)
    assert domain_value(*log_odds) == pytest.approx(-1.1247, abs=5e-5)
    assert discriminator_accuracy(*log_odds) == 75


def test_the_reversed_gradient_aligns_the_worked_example():
    feature_map = line(1, 0.01)
    log_odds = played(Game([line(0, 0.05)], [feature_map]), strength=1.0)
    assert domain_value(*log_odds) == pytest.approx(-1.3863, abs=5e-5)
    assert abs(feature_map.weights.item()) < 0.05


def test_a_discriminator_gains_nothing_from_the_larger_domain():
    assert discriminator_accuracy(-np.ones(900), -np.ones(100)) == 50


def test_folds_share_out_each_class_and_keep_a_class_of_one():
    y = np.repeat([0, 1, 2], [40, 8, 1])
    folds = Folds.drawn(y, 4, np.random.default_rng(0))
    assert sorted(folds.held_out.ravel()) == list(range(48))
    batches = folds.batches(37, 5, np.random.default_rng(0))
    for network, held_out in enumerate(folds.held_out):
        assert np.bincount(y[held_out]).tolist() == [10, 2]
        uses = np.bincount(batches[:, network].ravel(), minlength=49)
        assert_array_equal(uses, np.where(np.isin(np.arange(49), held_out), 0, 5))


def test_weighted_folds_keep_held_out_rows_out():
    y, random = np.arange(400) % 2, np.random.default_rng(0)
    folds = Folds.drawn(y, 4, random).weighted(np.array([1.0, 3.0])[y], random)
    assert y[folds.held_out].mean() == pytest.approx(0.75, abs=0.02)
    assert not any(set(a) & set(b) for a, b in zip(folds.training, folds.held_out, strict=True))
