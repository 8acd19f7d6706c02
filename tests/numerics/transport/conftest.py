"""Clouds for the transport tests, and answers for them from POT."""

import numpy as np
import ot
import pytest
from scipy.sparse import coo_array
from scipy.spatial.distance import cdist


def _normal(rng, n, m, width=6):
    return rng.normal(size=(n, width)), rng.normal(0.4, 1.2, size=(m, width))


def _outliers(rng, n, m):
    source, target = _normal(rng, n, m)
    source[0] += 3000
    target[-1] -= 800
    return source, target


def _clusters(rng, n, m):
    means = rng.normal(0, 40, size=(3, 6))
    source, target = _normal(rng, n, m)
    return (
        source + means[rng.choice(3, n, p=[0.7, 0.2, 0.1])],
        target + means[rng.choice(3, m, p=[0.2, 0.3, 0.5])],
    )


CLOUDS = {
    "normal": _normal,
    "line": lambda rng, n, m: _normal(rng, n, m, width=1),
    "plane": lambda rng, n, m: _normal(rng, n, m, width=2),
    "wide": lambda rng, n, m: _normal(rng, n, m, width=300),
    "outliers": _outliers,
    "clusters": _clusters,
    "cauchy": lambda rng, n, m: (rng.standard_cauchy((n, 3)), rng.standard_cauchy((m, 3))),
    "duplicates": lambda rng, n, m: (rng.integers(3, size=(n, 2)), rng.integers(4, size=(m, 2))),
    "ties": lambda rng, n, m: (rng.integers(2, size=(n, 14)), rng.integers(2, size=(m, 14))),
}


@pytest.fixture(scope="session")
def draw():
    """Return the seeded clouds of a kind, with n and m rows."""
    return lambda kind, n, m, seed=0: CLOUDS[kind](np.random.default_rng(seed), n, m)


@pytest.fixture(params=CLOUDS)
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def verify():
    """Check a coupling's plan against its own figures, and against the conditions of optimality."""
    return _verify


def _verify(coupling, source, target, reg, tol=1e-4, weights=None):
    costs = cdist(source, target, "sqeuclidean")
    supply = ot.unif(len(source)) if weights is None else np.divide(weights, np.sum(weights))
    demand = ot.unif(len(target))
    plan = coupling.plan()
    assert plan.min() >= 0
    error = np.abs(plan.sum(axis=1) - supply).sum() + np.abs(plan.sum(axis=0) - demand).sum()
    assert error <= tol
    assert coupling.marginal_error == pytest.approx(error, abs=1e-14)
    floor = 1e-12 * costs.mean()
    assert coupling.distance**2 == pytest.approx((plan * costs).sum(), rel=1e-4, abs=floor)
    values = np.random.default_rng(1).normal(size=(len(source), 3))
    expected = plan.T @ values / plan.sum(axis=0)[:, None]
    np.testing.assert_allclose(coupling.carry(values), expected, atol=1e-12)
    sending = plan.sum(axis=1) > 1e-100
    values = np.random.default_rng(2).normal(size=(len(target), 3))
    expected = plan[sending] @ values / plan[sending].sum(axis=1, keepdims=True)
    rounding = 1e-5 if reg and tol > 1e-5 else 1e-12  # A loose tolerance allows float32.
    np.testing.assert_allclose(coupling.carry_back(values)[sending], expected, atol=rounding)

    if reg <= 1e-6:
        # The plan is optimal for the marginals that it has, but for what the entropy can add.
        unit = costs.mean() or 1
        best = unit * ot.emd2(plan.sum(axis=1), plan.sum(axis=0), costs / unit, numItermax=10**8)
        entropy = reg * costs.mean() * np.log(plan.size)
        assert (plan * costs).sum() == pytest.approx(best, abs=entropy + floor)
    elif costs.any():
        _verify_gibbs_form(plan, costs / (reg * costs.mean()))


def _verify_gibbs_form(plan, scaled_costs):
    """The optimal plan is the one whose logarithm is -cost / eps plus row and column terms."""
    rows, columns = np.nonzero(plan > 1e-9 * plan.max())
    terms = np.log(plan[rows, columns]) + scaled_costs[rows, columns]
    height = len(plan)
    arcs = np.arange(len(rows))
    ends = coo_array(
        (np.ones(2 * len(arcs)), (np.tile(arcs, 2), np.append(rows, height + columns)))
    )
    fit = np.linalg.lstsq((ends.T @ ends).toarray(), ends.T @ terms, rcond=1e-12)[0]
    assert np.abs(ends @ fit - terms).max() < 1e-2
