import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import hypergeom

from dacli.evaluation.audited import least_share
from dacli.evaluation.sampling import spread_draws, stand_in_weights, stratified_order
from tests.audits import coverage, simulated


@given(st.integers(1, 300), st.integers(0, 99))
def test_draws_are_all_different_and_a_larger_budget_goes_on(population, seed):
    whole = spread_draws(population, population, seed)
    assert sorted(whole) == list(range(population))
    count = 1 + seed % population
    assert spread_draws(population, count, seed).tolist() == whole[:count].tolist()


def test_every_row_has_the_same_chance():
    counts = np.bincount(np.concatenate([spread_draws(11, 3, seed) for seed in range(4000)]))
    assert counts / 4000 == pytest.approx(np.full(11, 3 / 11), abs=0.025)


@pytest.mark.parametrize("seed", range(5))
def test_each_stratum_gets_its_share(seed):
    rng = np.random.default_rng(seed)
    probabilities = rng.dirichlet([3, 1, 0.5], 5000)
    rows = stratified_order(probabilities)[spread_draws(5000, 200, seed)]
    strata = 2 * probabilities.argmax(axis=1) + (probabilities.max(axis=1) > 0.6)
    assert np.bincount(strata[rows]) == pytest.approx(np.bincount(strata) / 25, abs=2)


@pytest.mark.parametrize(("hits", "count", "population"), [(9, 10, 50), (40, 40, 900), (3, 7, 8)])
def test_the_limit_is_that_of_the_hypergeometric_distribution(hits, count, population):
    chances = hypergeom.sf(hits - 1, population, np.arange(population + 1), count)
    assert least_share(hits, count, population) == np.argmax(chances > 0.025) / population


def test_neighbours_stand_in_for_blank_rows():
    places, answered = np.array([50, 10, 30, 70, 90]), np.array([1, 1, 0, 1, 0], bool)
    assert stand_in_weights(places, answered).tolist() == [1.5, 1.5, 0, 2, 0]


@pytest.mark.parametrize(
    ("shares", "sureness", "budget"),
    [
        ([0.5, 0.5], 1, 8),
        ([0.5, 0.5], 3.3, 18),
        ([0.9, 0.08, 0.02], 1.5, 40),
        ([0.25] * 4, 1, 300),
    ],
    ids=["few rows", "nearly perfect", "uneven", "half the target"],
)
def test_audits_have_no_bias_and_their_stated_coverage(shares, sureness, budget):
    accuracy, balanced, scores = simulated(shares, sureness, budget)
    found = np.array([score.accuracy for score in scores])
    assert abs(found.mean() - accuracy) < 3 * found.std() / len(found) ** 0.5
    assert coverage(accuracy, (score.interval for score in scores)) >= 0.95
    assert coverage(balanced, (score.balanced_interval for score in scores)) >= 0.95


def test_skipping_doubtful_rows_leaves_little_bias():
    accuracy, _, scores = simulated([0.5, 0.5], 1, 100, lambda sure: 0.7 * (sure < 0.75))
    unweighted = [100 * sum(row.accurate for row in s.labels) / s.count for s in scores]
    assert np.mean(unweighted) > accuracy + 3
    assert np.mean([score.accuracy for score in scores]) == pytest.approx(accuracy, abs=1)
    assert coverage(accuracy, (score.interval for score in scores)) >= 0.95
