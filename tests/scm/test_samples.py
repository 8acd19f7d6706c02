"""The finite-sample estimators."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from dacli.core.errors import InputError
from dacli.core.rows import Rows
from dacli.pipeline.scm.fitting import EstimatorChoice, sample_fits
from dacli.scm.invariance import class_invariance_rows
from dacli.scm.model import numbered
from dacli.scm.moments import Moments
from dacli.scm.ridge import LeaveOneOut
from dacli.scm.training import Training

seeds = st.integers(0, 2**32 - 1)


def problem(seed, width, sizes=(20, 30, 25)):
    """Return sources that differ in everything, and a target."""
    random = np.random.default_rng(seed)
    sources = {}
    for name, size in zip("abc", sizes, strict=True):
        y = random.normal(random.normal(), 1, (size, 1))
        sources[name] = y + random.normal(random.normal(size=width), 1, (size, width)), y
    return sources, random.normal(2, 1, (15, width))


def fitted(sources, target, **choice):
    names = numbered("x", target.shape[1])
    return sample_fits(sources, target, names, EstimatorChoice(**choice))


def by_the_formulas(sources, target, penalty, ridge):
    """Return each estimator's (beta, intercept), with d x d matrices throughout."""
    joined = [np.hstack(source) for source in sources.values()]
    means = np.array([rows.mean(axis=0) for rows in joined])
    covs = np.array([np.cov(rows.T, bias=True) for rows in joined])
    pool = means.mean(axis=0), covs.mean(axis=0) + np.cov(means.T, bias=True)
    count, width = len(joined), target.shape[1]

    def solve(mean, cov, u):
        system = cov[:-1, :-1] + penalty * u.T @ u + ridge * np.eye(width)
        beta = np.linalg.solve(system, cov[:-1, -1])
        return np.append(beta, mean[-1] - beta @ mean[:-1])

    def matched(gaps):
        fits = np.array([solve(*each) for each in zip(means, covs, gaps[:, None], strict=True)])
        losses = np.array(
            [
                np.mean((x @ fit[:-1] + fit[-1] - y[:, 0]) ** 2) + penalty * (gap @ fit[:-1]) ** 2
                for (x, y), fit, gap in zip(sources.values(), fits, gaps, strict=True)
            ]
        )
        return fits[0], np.average(fits, 0, np.exp(-1000 * (losses - losses.min())))

    def spread(rows):
        return (rows - rows.mean(axis=0)) / np.sqrt(count)

    slopes = covs[:, :-1, -1] / covs[:, -1:, -1]
    levels = means[:, :-1] + slopes * (pool[0][-1] - means[:, -1:])
    cip = solve(*pool, np.vstack([spread(levels), spread(slopes) * np.sqrt(pool[1][-1, -1])]))
    within = covs[:, :-1, -1].mean(axis=0)
    gaps = means[:, :-1] - target.mean(axis=0)
    dip, dip_weighted = matched(gaps)
    cirm, cirm_weighted = matched(gaps - np.outer(gaps @ cip[:-1], within / (cip[:-1] @ within)))
    return {
        "OLSSrc": solve(means[0], covs[0], np.zeros((1, width))),
        "SrcPool": solve(*pool, np.zeros((1, width))),
        "DIP": dip,
        "DIPweigh": dip_weighted,
        "CIP": cip,
        "marginal-CIP": solve(*pool, spread(means[:, :-1])),
        "CIRM": cirm,
        "CIRMweigh": cirm_weighted,
    }


@pytest.mark.parametrize(("width", "ridge"), [(4, 0), (4, 0.3), (40, 0.3), (120, 0.3), (120, 20)])
@given(seed=seeds, penalty=st.sampled_from([0, 0.5, 10]))
def test_primal_and_dual_follow_the_formulas(width, ridge, seed, penalty):
    sources, target = problem(seed, width)
    found = fitted(sources, target, penalty=penalty, ridge=str(ridge)).by_name
    for name, expected in by_the_formulas(sources, target, penalty, ridge).items():
        assert_allclose(
            np.append(found[name].coefficients, found[name].intercept), expected, atol=1e-7
        )


@given(seeds)
def test_without_a_ridge_the_units_of_features_have_no_say(seed):
    sources, target = problem(seed, 4)
    units = np.array([1e-12, 1, 1e5, 1e12])
    rescaled = {name: ((x + 50) * units, y) for name, (x, y) in sources.items()}
    found = fitted(rescaled, (target + 50) * units).by_name
    for name, fit in fitted(sources, target).by_name.items():
        assert_allclose(found[name]((target + 50) * units), fit(target), atol=1e-6)


@pytest.mark.parametrize("width", [4, 120])
def test_leave_one_out_is_what_refitting_gives(width):
    sources, target = problem(0, width)
    labelled = {name: (Rows.of(x), y) for name, (x, y) in sources.items()}
    found = LeaveOneOut(Training.of(labelled, Rows.of(target))).predictions(0.7)
    x, y = map(np.vstack, zip(*sources.values(), strict=True))
    for row in range(0, len(x), 9):
        rest_x, rest_y = np.delete(x, row, 0), np.delete(y, row, 0)
        centred = rest_x - rest_x.mean(axis=0)
        beta = np.linalg.solve(
            centred.T @ centred + 0.7 * len(x) * np.eye(width), centred.T @ rest_y
        )
        assert found[row] == pytest.approx((x[row] - rest_x.mean(axis=0)) @ beta + rest_y.mean())


def test_for_two_classes_the_penalty_is_the_variance_of_the_class_means():
    random = np.random.default_rng(0)
    is_one = np.arange(40) < 10
    rows = [random.normal(place, 1, (40, 3)) + is_one[:, None] for place in range(3)]
    responses = np.where(np.column_stack([~is_one, is_one]), 1.0, -1.0)
    sources = [Moments.of("", x, responses) for x in rows]
    beta = random.normal(size=3)
    expected = sum(
        member.mean() * np.var([(x[member] @ beta).mean() for x in rows])
        for member in (is_one, ~is_one)
    )
    u = class_invariance_rows(sources, np.full(3, 1 / 3))
    assert np.sum((u @ beta) ** 2) == pytest.approx(expected)


def test_a_singular_system_names_its_features():
    sources, target = problem(0, 4)
    for x, _ in sources.values():
        x[:, 3] = 3 * x[:, 1] + 0.1
    with pytest.raises(InputError, match="'x2', 'x4' are linearly dependent in 'a'"):
        fitted(sources, target)
    assert fitted(sources, target, ridge="auto").settings["ridge"] > 0


def test_a_fault_in_one_source_costs_only_the_estimators_that_need_it():
    sources, target = problem(0, 4)
    sources["b"][0][:, 2] = 0.1
    found = fitted(sources, target)
    assert set(fitted(*problem(0, 4)).by_name) - set(found.by_name) == {"DIPweigh", "CIRMweigh"}
    assert "'x3' is constant in 'b'" in found.notes[0]
    sources["c"][1][:] = 0.1
    assert "the label is constant in 'c'" in fitted(sources, target).notes[1]


def test_wide_data_needs_a_ridge():
    with pytest.raises(InputError, match="120 features and only 75 source rows"):
        fitted(*problem(0, 120))
