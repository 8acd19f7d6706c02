import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.methods.shift import Shift
from dacli.methods.shift.mixture import Mixture
from tests.shifts import class_shares

EVEN = [0.3, 0.3, 0.4]


def shift_of(x, y, target, *_):
    classes, y = np.unique(y, return_inverse=True)
    return Shift.of(Labeled(Rows.of(x), y, tuple(map(str, classes))), Rows.of(target), seed=0)


@pytest.mark.parametrize(("count", "width"), [(10, 3), (10, 2000), (80, 3), (60, 100)])
def test_without_a_shift_the_p_value_is_uniform(count, width):
    def p_value(seed):
        rng = np.random.default_rng(seed)
        x, y = rng.standard_t(3, (2 * count, width)), rng.integers(3, size=2 * count)
        x[:, 0] += 2 * y
        return shift_of(x[:count], y[:count], x[count:]).p_value

    found = np.array(list(map(p_value, range(60))))
    assert np.count_nonzero(found <= 0.05) <= 8  # More has a chance of 0.3%.
    assert found.mean() == pytest.approx(0.5, abs=0.13)


def test_label_shift_is_seldom_taken_for_more():
    found = [shift_of(*class_shares(seed, EVEN, [0.8, 0.2, 0], 150)) for seed in range(50)]
    assert all(shift.present for shift in found)
    assert sum(shift.shares_p_value <= 0.05 for shift in found) <= 7
    assert_allclose(np.mean([shift.shares for shift in found], axis=0), [0.8, 0.2, 0], atol=0.05)


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x + 0.25,
        lambda x: x + np.eye(x.shape[1])[0],
        lambda x: x * 1.25,
        lambda x: x + np.roll(x, 1, axis=1) / 2,
    ],
    ids=["all columns", "one column", "spread", "correlations"],
)
def test_other_changes_are_found_and_not_put_down_to_the_shares(change):
    x, y, target, _ = class_shares(0, EVEN, EVEN, 400, width=30)
    shift = shift_of(x, y, change(target))
    assert shift.present
    assert not shift.by_shares_alone


def test_classes_that_span_every_column_leave_no_false_residue():
    found = [shift_of(*class_shares(seed, EVEN, [0.7, 0.2, 0.1], width=3)) for seed in range(3)]
    assert min(shift.shares_p_value for shift in found) > 0.01
    x, y, target, _ = class_shares(0, EVEN, [0.7, 0.2, 0.1], 500, width=3)
    assert shift_of(x[:, :2], y, target[:, :2]).shares_p_value > 0.01


def test_copies_of_a_record_are_no_further_evidence():
    def p_values(seed):
        x, y, target, _ = class_shares(seed, EVEN, EVEN, 80, width=10)
        copies = np.random.default_rng(seed).integers(1, 6, 80)
        shift = shift_of(x, y, np.repeat(target, copies, axis=0))
        return shift.p_value, shift.shares_p_value

    assert (np.array(list(map(p_values, range(30)))) <= 0.05).sum(axis=0).max() <= 5


def test_rows_that_are_equal_by_having_few_values_all_count():
    rng = np.random.default_rng(0)
    x, target = (1.0 * (rng.random((500, 6)) < chance) for chance in (0.5, 0.42))
    assert shift_of(x, np.arange(500) % 2, target).present


def test_one_moved_column_is_not_lost_beside_a_large_change_of_shares():
    rng = np.random.default_rng(0)
    y = np.concatenate([np.arange(200) % 2, np.arange(200) % 10 == 0])
    x = rng.normal(size=(400, 300)) + y[:, None]
    x[200:, 0] += 3
    shift = shift_of(x[:200], y[:200], x[200:])
    assert shift.explained > 0.9
    assert not shift.by_shares_alone


def test_one_wild_value_hides_nothing():
    x, y, target, _ = class_shares(0, EVEN, EVEN, 300)
    target[:, 0] += 1
    x[0, 0] = 1e12
    assert shift_of(x, y, target).present


def test_wide_rows_of_unlike_scales():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(80, 20_000)), np.arange(40) % 2
    x[:, :3] *= 1e6
    assert not shift_of(x[:40], y, x[40:]).present
    x[40:, 3:] += 0.15
    assert shift_of(x[:40], y, x[40:]).present


@pytest.mark.parametrize("target", [np.ones((1, 2)), np.ones((7, 2))])
def test_equal_rows_are_no_shift(target):
    shift = shift_of(np.ones((4, 2)), [0, 0, 0, 1], target)
    assert (shift.p_value, shift.distance, shift.shares.tolist()) == (1, 0, [0.75, 0.25])


@pytest.mark.parametrize("seed", range(5))
def test_the_shares_are_those_of_a_general_solver(seed):
    x, y, target, _ = class_shares(seed, [0.25] * 4, [0.7, 0.3, 0, 0], 200, width=8)
    mixture = Mixture.of(np.concatenate([x, target + 0.3]), y)
    best = minimize(
        mixture.squared_distance,
        mixture.source_shares,
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda shares: shares.sum() - 1},
        tol=1e-12,
    )
    assert_allclose(mixture.best_shares(), best.x, atol=1e-4)


def test_the_distance_has_no_bias_among_many_columns():
    x = np.random.default_rng(0).normal(size=(100, 5000))
    x[50:] += 0.2
    mixture = Mixture.of(x, np.arange(50) % 2)
    assert mixture.squared_distance(mixture.source_shares) == pytest.approx(200, rel=0.1)
