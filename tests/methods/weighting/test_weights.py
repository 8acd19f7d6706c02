import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist
from scipy.special import logit
from sklearn.metrics import roc_auc_score

from dacli.methods import METHODS
from dacli.methods.weighting.domains import Discrimination, Domains
from dacli.methods.weighting.importance import density_ratios
from dacli.methods.weighting.tempering import effective_size, tempered
from dacli.methods.weighting.ulsif import left_out_losses

RNG = np.random.default_rng(0)
SOURCE, TARGET = RNG.normal(size=(40, 2)), RNG.normal(0.7, 0.6, (30, 2))
SMALL = Domains(np.vstack([SOURCE, TARGET]), 40)


def kernel(a, b, among, width):
    return np.exp(-cdist(a, b, "sqeuclidean") / (2 * width**2 * np.median(pdist(among) ** 2)))


def test_worked_example():
    ratios = density_ratios(Discrimination(logit([0.2, 0.2, 0.5, 0.6]), np.zeros(2)))
    assert_allclose(ratios, [0.5, 0.5, 2, 3])
    weights, _ = tempered(ratios, least_size=0)
    assert_allclose(weights, [1 / 3, 1 / 3, 4 / 3, 2])
    assert effective_size(weights) == pytest.approx(8 / 3)
    assert np.mean(weights * [0, 0, 1, 1]) == pytest.approx(5 / 6)


@pytest.mark.parametrize("counts", [(4000, 4000), (6000, 800), (2500, 15_000)])
@pytest.mark.parametrize(("model", "deviation"), [("linear", 1), ("auto", 0.6)])
def test_importance_gives_the_true_ratio_at_any_sample_sizes(counts, model, deviation):
    rng = np.random.default_rng(1)
    source, target = rng.normal(size=counts[0]), rng.normal(0.5, deviation, counts[1])
    domains = Domains(np.append(source, target)[:, None], counts[0])
    true = np.exp(source**2 / 2 - ((source - 0.5) / deviation) ** 2 / 2) / deviation
    assert np.abs(METHODS["importance"](model=model).ratios(domains).values - true).mean() < 0.1


def test_a_row_is_scored_by_a_model_that_never_saw_it():
    # With more columns than rows, a model would tell its own training rows apart without error.
    told = Discrimination.of(Domains(np.random.default_rng(2).normal(size=(200, 400)), 100), False)
    assert told.auc < 0.62


def test_auc_and_overlap():
    rng = np.random.default_rng(3)
    told = Discrimination(rng.normal(size=9000).round(1), rng.normal(2, 1, 7000).round(1))
    in_target = np.arange(16_000) >= 9000
    assert told.auc == pytest.approx(roc_auc_score(in_target, np.append(told.source, told.target)))
    assert told.overlap == pytest.approx(0.3173, abs=0.015)  # 2 Phi(-1)


def test_kmm_solves_its_quadratic_programme():
    within, between = (kernel(SOURCE, other, SMALL.x, 0.5) for other in (SOURCE, TARGET))
    expected = minimize(
        lambda w: w @ within @ w / 40 - 2 * w @ between.mean(axis=1) + 0.01 * np.sum((w - 1) ** 2),
        np.ones(40),
        bounds=[(0, None)] * 40,
        constraints={"type": "eq", "fun": lambda w: w.mean() - 1},
        tol=1e-12,
        options={"maxiter": 500},
    ).x
    assert expected.min() < 1e-6
    assert_allclose(METHODS["kmm"](width=0.5, reg=0.01).ratios(SMALL).values, expected, atol=5e-3)


def test_ulsif_minimises_its_squared_error():
    at_source, at_target = (kernel(part, TARGET, TARGET, 0.5) for part in (SOURCE, TARGET))
    alpha = minimize(
        lambda a: np.mean((at_source @ a) ** 2) - 2 * np.mean(at_target @ a) + 0.1 * a @ a,
        np.zeros(30),
        tol=1e-10,
    ).x
    found = METHODS["ulsif"](width=0.5, reg=0.1).ratios(SMALL).values
    assert_allclose(found, np.maximum(at_source @ alpha, 0), atol=1e-3)


def test_ulsif_scores_a_row_as_a_fit_without_it_would():
    source, target = (kernel(part, TARGET[:8], TARGET, 0.5) for part in (SOURCE, TARGET))

    def ratio(row, source, target, reg):
        products = source.T @ source / len(source) + reg * np.eye(8)
        return max(row @ np.linalg.solve(products, target.mean(axis=0)), 0)

    regs = [1.0, 0.01, 1e-5]
    expected = [
        np.mean([ratio(x, np.delete(source, i, 0), target, reg) ** 2 for i, x in enumerate(source)])
        / 2
        - np.mean([ratio(x, source, np.delete(target, i, 0), reg) for i, x in enumerate(target)])
        for reg in regs
    ]
    assert_allclose(left_out_losses(source, target, regs), expected, rtol=1e-6)


@given(st.integers(0, 1000), st.floats(0.1, 6), st.floats(0, 0.99))
def test_tempering_goes_just_far_enough_and_keeps_the_order(seed, spread, share):
    raw = np.random.default_rng(seed).lognormal(0, spread, 200)
    weights, _ = tempered(raw, 200 * share)
    assert effective_size(weights) == pytest.approx(max(200 * share, effective_size(raw)), rel=2e-3)
    assert weights.mean() == pytest.approx(1)
    assert np.diff(weights[raw.argsort()]).min() >= 0
