"""What holds in every model, on exact moments."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import null_space

from dacli.pipeline.scm.fitting import EstimatorChoice, population_fits
from dacli.scm.least_squares import LeastSquares, SingularSystem
from dacli.scm.moments import Moments
from dacli.scm.monte_carlo import measured_risks
from dacli.scm.random_models import RandomModels

seeds = st.integers(0, 2**32 - 1)


def drawn(seed, **settings):
    return RandomModels(**settings).draw(np.random.default_rng(seed))


models = st.builds(
    drawn,
    seeds,
    graph=st.sampled_from(["causal", "anticausal", "mixed"]),
    intervention=st.sampled_from(["mean", "variance"]),
    features=st.integers(2, 7),
    sources=st.integers(1, 4),
    label_shift=st.sampled_from([0, 2]),
)


def fits(model):
    return population_fits(model, EstimatorChoice()).by_name


@given(models)
def test_no_estimator_beats_the_target_oracle(model):
    target = model.moments(model.target)
    least = target.risk(LeastSquares().fit(target))
    assert all(target.risk(fit) >= least * (1 - 1e-9) for fit in fits(model).values())


@given(models)
def test_exact_risks_agree_with_monte_carlo(model):
    every = [model.causal_fit, *fits(model).values()]
    means, errors = measured_risks(model, every, 20_000, np.random.default_rng(0))
    exact = list(map(model.moments(model.target).risk, every))
    assert np.all(np.abs(means - exact) < 4.5 * errors)


@given(models)
def test_drawn_rows_obey_the_equations(model):
    x, y = model.draw(model.target, 20_000, np.random.default_rng(0))
    values = np.hstack([x, y])
    noise = (values - values @ model.effects.T - model.target.shift) / model.target.variance**0.5
    assert_allclose(noise.T @ noise / len(noise), np.eye(len(model.variables)), atol=0.05)


def test_a_binary_label_is_what_its_children_see():
    model = drawn(0, graph="mixed", features=4)
    x, y = model.draw(model.target, 20_000, np.random.default_rng(0), signs=True)
    values = np.hstack([x, y])
    noise = (values - values @ model.effects.T - model.target.shift)[:, :-1]
    assert set(y.ravel()) == {-1, 1}
    assert_allclose(noise.T @ noise / len(noise), np.eye(4), atol=0.05)


@given(models, seeds, st.integers(0, 3))
def test_the_solver_is_the_null_space_formula(model, seed, count):
    moments = model.moments(model.target)
    rows = np.random.default_rng(seed).normal(size=(count, len(model.features)))
    rows = np.vstack([rows, 2 * rows, np.zeros(len(model.features))])
    free = null_space(rows)
    expected = free @ np.linalg.solve(free.T @ moments.cov_x @ free, free.T @ moments.cov_xy)
    assert_allclose(LeastSquares().fit(moments, rows).coefficients, expected, atol=1e-8)


@given(models)
def test_dip_matches_the_mean_prediction(model):
    dip = fits(model)["DIP"]
    source, target = map(model.moments, (model.sources[0], model.target))
    assert_allclose(dip(source.mean_x), dip(target.mean_x), atol=1e-8)


@given(models, st.floats(-3, 3))
def test_cip_has_one_conditional_mean_in_all_sources(model, label):
    cip = fits(model)["CIP"]
    means = [
        cip(each.mean_x + each.cov_xy[:, 0] / each.var_y * (label - each.mean_y))
        for each in map(model.moments, model.sources)
    ]
    assert np.ptp(means) < 1e-7


@given(seeds)
def test_with_one_source_cip_and_cirm_are_least_squares(seed):
    found = fits(drawn(seed, graph="mixed", label_shift=1))
    for name in ("CIP", "marginal-CIP", "CIRM", "CIRMweigh"):
        assert_allclose(found[name].coefficients, found["OLSSrc"].coefficients, atol=1e-8)


@given(seeds)
def test_under_variance_interventions_dip_is_least_squares(seed):
    model = drawn(seed, intervention="variance")
    assert not np.allclose(model.sources[0].variance, model.target.variance)
    found = fits(model)
    assert_array_equal(found["DIP"].coefficients, found["OLSSrc"].coefficients)


@given(seeds)
def test_marginal_cip_is_the_corrected_formula_of_the_thesis(seed):
    model = drawn(seed, graph="causal", features=6, sources=3, label_shift=1)
    variance = np.random.default_rng(seed).uniform(0.5, 2, 7)
    *sources, target = (replace(each, variance=variance) for each in model.environments)
    model = replace(model, sources=tuple(sources), target=target)
    lower, omega, sigma = np.eye(6) - model.effects[:-1, :-1], model.effects[-1, :-1], variance[:-1]
    h = np.linalg.inv(lower)
    q = null_space([source.shift[:-1] - sources[0].shift[:-1] for source in sources])
    beta = lower.T @ q @ np.linalg.solve(q.T * sigma @ q, q.T * sigma @ h.T @ omega)
    u = np.append(h.T @ (omega - beta), 1)
    intercept = np.mean([u @ source.shift for source in sources])

    fit = fits(model)["marginal-CIP"]
    assert_allclose(np.append(fit.coefficients, fit.intercept), [*beta, intercept], atol=1e-8)
    risk = u**2 @ variance + (u @ target.shift - intercept) ** 2
    assert model.moments(target).risk(fit) == pytest.approx(risk)


@given(seeds, st.lists(st.integers(1, 30), min_size=2, max_size=4))
def test_pooled_moments_are_those_of_all_rows(seed, sizes):
    random = np.random.default_rng(seed)
    parts = [random.normal(place, 1, (size, 5)) for place, size in enumerate(sizes)]
    moments = [Moments.of("", *np.hsplit(rows, [3])) for rows in (*parts, np.vstack(parts))]
    pooled = Moments.pooled(moments[:-1], np.array(sizes) / sum(sizes))
    for part in ("mean_x", "mean_y", "cov_x", "cov_xy", "var_y"):
        assert_allclose(getattr(pooled, part), getattr(moments[-1], part), atol=1e-12)


@pytest.mark.parametrize("graph", ["causal", "anticausal", "mixed"])
def test_random_models_are_as_described(graph):
    model = drawn(0, graph=graph, features=200, sources=2, invariant=50, label_shift=2)
    assert model.graph == graph
    among = model.effects[:-1, :-1]
    assert not np.triu(among).any()
    assert among[np.tril_indices(200, -1)].var() == pytest.approx(0.25, rel=0.05)
    shifts = np.array([each.shift for each in model.environments])
    assert not shifts[:, :50].any()
    assert shifts[:, 50:-1].std() == pytest.approx(1, rel=0.1)
    assert shifts[:, -1].tolist() == [0, 0, 2]


def test_long_chains_of_effects_give_the_right_risk_or_none():
    solved = set()
    for features, seed in product((80, 130), range(20)):
        model = drawn(seed, features=features)
        target = model.moments(model.target)
        with suppress(SingularSystem):
            # The label's variance given its children, from the precision matrix.
            expected = 1 / (1 + np.sum(model.effects[:, -1] ** 2))
            assert target.risk(LeastSquares().fit(target)) == pytest.approx(expected, rel=1e-5)
            solved.add((features, seed))
    assert solved >= set(product([80], range(20)))
