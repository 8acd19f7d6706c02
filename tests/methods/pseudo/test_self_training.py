import numpy as np
import pytest

from dacli.methods.pseudo.self_training import surest_of_each_class
from tests.shifts import accuracy, class_shares, recovered_share


def test_a_class_that_is_never_sure_still_gets_its_share():
    second = np.array([0.01, 0.02, 0.03, 0.04, 0.55, 0.6])
    chosen = surest_of_each_class(np.column_stack([1 - second, second]), 0.5)
    assert chosen.tolist() == [0, 1, 5]


def moved_clusters(seed):
    x, y, target, truth = class_shares(seed, [1 / 3] * 3, [1 / 3] * 3, 1000, 10, separation=5)
    drift = 0.4 * (x[y == 1].mean(axis=0) - x[y == 0].mean(axis=0))
    return x, y, target + drift, truth


def test_the_boundary_follows_clusters_that_have_moved():
    shares = [recovered_share(moved_clusters(seed), "self-training") for seed in range(3)]
    assert np.mean(shares) >= 0.8


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.9, 0.1], [0.5, 0.3, 0.2]])
@pytest.mark.parametrize("width", [3, 50])
def test_no_harm_without_a_shift(shares, width):
    task = class_shares(0, shares, shares, 1000, width)
    assert accuracy(task, "self-training") >= accuracy(task) - 2


def test_a_target_linked_in_parts_keeps_most_of_the_gain():
    task = moved_clusters(0)
    plain, whole = accuracy(task), accuracy(task, "self-training")
    assert accuracy(task, "self-training", samples=300) - plain >= 0.8 * (whole - plain) > 0
