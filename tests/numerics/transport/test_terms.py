"""Tolls, relaxed row sums and repeated solves, against POT on the explicit cost matrix."""

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from dacli.numerics.transport import Relaxation, Tolls, annealing, gains, solver_for, sparse
from dacli.numerics.transport.kernel import Kernel

CLASSES = np.arange(60) % 3


@pytest.fixture(params=["dense", "sparse", "tiled", "newton"])
def path(request, monkeypatch):
    if request.param == "sparse":
        monkeypatch.setattr(sparse, "LEAST_ENTRIES", 0)
        monkeypatch.setattr(sparse, "_GREATEST_DENSITY", 2)
    if request.param == "tiled":
        monkeypatch.setattr(gains, "MATRIX_BYTES", 4000)
    if request.param == "newton":
        monkeypatch.setattr(annealing, "_SINKHORN_STEPS", 1)


def drawn_tolls(seed, size=2.0):
    return Tolls(CLASSES, size * np.random.default_rng(seed).random((3, 45)))


def scale_of(source, target):
    return solver_for(source, target, None, 1e-4).length ** 2


@pytest.mark.parametrize("kind", ["normal", "wide"])
@pytest.mark.parametrize("tol", [1e-4, 1e-10])
def test_tolls_add_to_the_cost_but_not_to_the_distance(draw, path, kind, tol):
    source, target = draw(kind, 60, 45)
    costs, solver = ot.dist(source, target), solver_for(source, target, 0.05, tol)
    for tolls in (drawn_tolls(0), drawn_tolls(1)):
        coupling = solver.solve(tolls)
        tolled = costs + scale_of(source, target) * tolls.amounts[CLASSES]
        expected = ot.sinkhorn([], [], tolled, 0.05 * costs.mean(), stopThr=1e-12)
        assert np.abs(coupling.plan() - expected).sum() < max(10 * tol, 1e-6)
        assert coupling.distance**2 == pytest.approx((coupling.plan() * costs).sum(), rel=1e-5)


@pytest.mark.parametrize("size", [2, 1e5])
@pytest.mark.parametrize("reg", [0, 1e-7])
def test_sharp_plans_with_tolls_are_optimal(draw, kind, reg, size):
    source, target = draw(kind, 60, 45)
    costs, solver = ot.dist(1.0 * source, 1.0 * target), solver_for(source, target, reg, 1e-8)
    for tolls in (drawn_tolls(0, size), drawn_tolls(1, size)):
        coupling = solver.solve(tolls)
        tolled = costs + scale_of(source, target) * tolls.amounts[CLASSES]
        best = ot.emd2([], [], tolled)
        assert (coupling.plan() * tolled).sum() == pytest.approx(best, rel=1e-5)
        assert coupling.distance**2 == pytest.approx((coupling.plan() * costs).sum(), rel=1e-5)


@pytest.mark.parametrize("weight", [0.01, 1, 30])
@pytest.mark.parametrize("tol", [1e-4, 1e-10])
def test_relaxed_row_sums_give_the_plan_of_pot(draw, path, weight, tol):
    source, target = draw("normal", 60, 45)
    tolls, row_costs = drawn_tolls(0), np.random.default_rng(1).normal(size=60)
    coupling = solver_for(source, target, 0.05, tol).solve(tolls, Relaxation(weight, row_costs))
    costs, scale = ot.dist(source, target), scale_of(source, target)
    expected = ot.sinkhorn_unbalanced(
        ot.unif(60),
        ot.unif(45),
        costs + scale * (tolls.amounts[CLASSES] + row_costs[:, None]),
        0.05 * costs.mean(),
        (weight * scale, np.inf),
        numItermax=20_000,
        stopThr=1e-12,
    )
    assert np.abs(coupling.plan() - expected).sum() < max(10 * tol, 1e-6)
    assert_allclose(coupling.source_masses, coupling.plan().sum(axis=1), atol=tol)
    assert coupling.distance**2 == pytest.approx((coupling.plan() * costs).sum(), rel=1e-5)


@pytest.mark.parametrize("reg", [1e-6, 0.002, 9])
@pytest.mark.parametrize("weight", [1e-9, 1, 1e12])
@pytest.mark.parametrize("gap", [0, 300])
def test_every_target_row_gets_its_mass_from_relaxed_rows(draw, kind, reg, weight, gap):
    source, target = draw(kind, 60, 45)
    solver = solver_for(source, target + gap, reg, 1e-4)
    plan = solver.solve(relaxation=Relaxation(weight, np.zeros(60))).plan()
    assert np.abs(plan.sum(axis=0) - 1 / 45).sum() <= 1e-4
    if weight == 1e12:
        assert np.abs(plan.sum(axis=1) - 1 / 60).sum() <= 1e-4


def test_a_second_solve_starts_from_the_first(draw, monkeypatch):
    sweeps, scale = [], Kernel.scale
    monkeypatch.setattr(Kernel, "scale", lambda *call: sweeps.append(1) or scale(*call))
    solver = solver_for(*draw("clusters", 60, 45), 0.001, 1e-6)
    solver.solve(drawn_tolls(0, 0.01))
    cold = len(sweeps)
    solver.solve(drawn_tolls(0, 0.01))
    assert cold > 10
    assert len(sweeps) == cold + 1
