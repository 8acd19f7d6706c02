"""The paths that only large or wide problems take."""

import tracemalloc

import numpy as np
import ot
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from dacli.core.parallel import use_jobs
from dacli.numerics.transport import annealing, couple, gains, network, pivoting, sparse, tiled
from dacli.numerics.transport.cloud import Cloud
from dacli.numerics.transport.pricing import best_by_scan


def assert_threads_change_nothing(source, target, reg, tol=1e-4):
    results = []
    for jobs in (1, 3):
        with use_jobs(jobs):
            coupling = couple(source, target, reg, tol)
            carried = coupling.carry(source[:, :3])
        results.append((coupling.distance, coupling.marginal_error, carried.tobytes()))
    assert results[0] == results[1]
    return coupling


def peak_bytes(work):
    tracemalloc.start()
    try:
        with use_jobs(2):
            work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_the_search_for_large_problems_is_optimal(draw, verify, kind, monkeypatch):
    monkeypatch.setattr(network, "MOST_SMALL_POINTS", 0)
    source, target = draw(kind, 310, 270)
    verify(couple(source, target, reg=0), source, target, reg=0)


@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("shape", [(300, 300), (300, 150), (5, 400)])
@pytest.mark.parametrize("apart", [30, 300, 3000, 30_000])
def test_float32_leaves_no_trace_in_the_exact_plan(monkeypatch, apart, shape, stored):
    """Far from the centre, float32 cannot rank the moves within a cluster."""
    monkeypatch.setattr(network, "MOST_SMALL_POINTS", 0)
    monkeypatch.setattr(gains, "MATRIX_BYTES", stored * 10**9)
    rng = np.random.default_rng(apart)
    centres = apart * rng.normal(size=(5, 3))
    source, target = (rng.normal(size=(n, 3)) + np.resize(centres, (n, 3)) for n in shape)
    costs = cdist(*(np.resize(part, (max(shape), 3)) for part in (source, target)), "sqeuclidean")
    least = costs[linear_sum_assignment(costs)].mean()
    assert couple(source, target, reg=0).distance ** 2 == pytest.approx(least, rel=1e-9)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("width", [1, 7, 64, 65, 700])
def test_a_scan_finds_the_best_arcs_of_each_row_in_order(draw, kind, width, dtype):
    clouds = (Cloud.around_mean(points, "points") for points in draw(kind, 40, width))
    problem = gains.Gains(*clouds, dtype)
    problem.store()
    v = np.random.default_rng(0).integers(2, size=width) / 64
    surplus = problem.block(slice(None)) + v.astype(dtype)
    count = min(8, width)
    arcs = best_by_scan(problem, np.zeros(40), v, 8)[: 40 * count].reshape(40, count)
    np.testing.assert_array_equal(surplus.take(arcs), -np.sort(-surplus)[:, :count])
    assert len(np.unique(arcs)) == arcs.size


def test_the_simplex_gives_one_plan_whether_interpreted_or_compiled(draw, kind, monkeypatch):
    plans = []
    for pivots in (10**9, 0):
        monkeypatch.setattr(pivoting, "_affordable_pivots", pivots)
        plans.append(couple(*draw(kind, 110, 90), reg=0).plan())
    np.testing.assert_array_equal(*plans)


def test_a_large_exact_problem(draw, verify):
    source, target = draw("normal", 1700, 1300)
    verify(assert_threads_change_nothing(source, target, reg=0), source, target, reg=0)


@pytest.mark.parametrize("kind", ["normal", "wide"])
def test_a_kernel_of_several_bands_gives_the_plan_of_pot(draw, kind):
    source, target = draw(kind, 1700, 1300)
    coupling = assert_threads_change_nothing(source, target, reg=0.05)
    costs = ot.dist(source, target)
    expected = ot.sinkhorn(ot.unif(1700), ot.unif(1300), costs, 0.05 * costs.mean())
    assert np.abs(coupling.plan() - expected).sum() < 3e-4
    assert coupling.distance**2 == pytest.approx((expected * costs).sum(), rel=1e-4)
    np.testing.assert_allclose(coupling.carry(source), 1300 * expected.T @ source, atol=2e-3)


@pytest.mark.parametrize(("reg", "tol"), [(0.01, 1e-4), (1e-3, 1e-9), (1e-9, 1e-4)])
def test_a_sparse_kernel_gives_the_plan_of_the_dense_one(draw, verify, kind, monkeypatch, reg, tol):
    source, target = draw(kind, 130, 110)
    weights = np.arange(130) % 4
    whole = couple(source, target, reg, tol, source_weights=weights)
    monkeypatch.setattr(sparse, "LEAST_ENTRIES", 0)
    monkeypatch.setattr(sparse, "_GREATEST_DENSITY", 2)
    coupling = couple(source, target, reg, tol, source_weights=weights)
    verify(coupling, source, target, reg, tol, weights)
    assert isinstance(coupling._plan.kernel, sparse.SparseEntries)
    assert np.abs(coupling.plan() - whole.plan()).sum() < 50 * tol


def test_a_large_sparse_kernel_gives_the_plan_of_pot(monkeypatch):
    monkeypatch.setattr(sparse, "_GREATEST_DENSITY", 0.1)
    source, target = np.random.default_rng(0).normal(size=(2, 2300, 40))
    coupling = assert_threads_change_nothing(source, target, reg=0.01)
    costs = ot.dist(source, target)
    expected = ot.sinkhorn([], [], costs, 0.01 * costs.mean(), stopThr=2e-6)
    plan = coupling.plan()
    assert np.mean(plan > 0) < 0.15
    assert np.abs(plan - expected).sum() < 2e-3
    assert coupling.distance**2 == pytest.approx((plan * costs).sum(), rel=1e-6)


def test_long_float32_sums_meet_the_tolerance(draw):
    plan = couple(*draw("duplicates", 200_000, 3), reg=0.1, tol=2e-5).plan()
    assert np.abs(plan.sum(axis=0) - 1 / 3).sum() + np.abs(plan.sum(axis=1) - 5e-6).sum() <= 2e-5


def test_newton_steps_on_several_bands(draw, monkeypatch):
    monkeypatch.setattr(annealing, "_SINKHORN_STEPS", 2)
    coupling = assert_threads_change_nothing(*draw("normal", 1700, 1300), reg=0.05, tol=1e-9)
    assert np.abs(coupling.plan().sum(axis=0) - 1 / 1300).sum() < 1e-9


@pytest.mark.parametrize("reg", [0, 0.02])
def test_features_in_several_blocks(verify, reg):
    rng = np.random.default_rng(0)
    source, target = (rng.random((rows, 82_656), np.float32) for rows in (70, 50))
    target *= rng.random((50, 1), np.float32)
    verify(assert_threads_change_nothing(source, target, reg), source, target, reg)


@pytest.mark.parametrize("reg", [0, 0.02])
def test_wide_clouds_are_not_copied(reg):
    source, target = np.random.default_rng(0).random((2, 200, 82_656), np.float32)
    assert peak_bytes(lambda: couple(source, target, reg)) < 0.6 * (source.nbytes + target.nbytes)


@pytest.mark.parametrize("reg", [0.1, 0.005])
def test_narrow_clouds_need_little_more_than_one_float32_matrix(reg):
    source, target = np.random.default_rng(0).normal(size=(2, 4000, 64))
    assert peak_bytes(lambda: couple(source, target, reg).carry(source)) < 1.6 * 4 * 4000**2


@pytest.mark.parametrize(
    ("reg", "tol", "sampled_per_point"),
    [(0.05, 1e-4, 6), (0.05, 1e-9, 6), (1e-3, 1e-9, 100), (1e-7, 1e-4, 100)],
)
def test_a_kernel_past_memory_meets_its_tolerance(
    draw, verify, kind, monkeypatch, reg, tol, sampled_per_point
):
    monkeypatch.setattr(gains, "MATRIX_BYTES", 4000)
    monkeypatch.setattr(tiled, "_ENTRIES_PER_POINT", sampled_per_point)
    source, target = draw(kind, 70, 45)
    weights = np.arange(70) % 5
    coupling = couple(source, target, reg, tol, source_weights=weights)
    verify(coupling, source, target, reg, tol, weights)


@pytest.mark.parametrize("small", [True, False])
def test_an_exact_plan_past_memory_is_optimal(draw, verify, kind, monkeypatch, small):
    monkeypatch.setattr(gains, "MATRIX_BYTES", 0)
    monkeypatch.setattr(network, "MOST_SMALL_POINTS", 1000 * small)
    source, target = draw(kind, 210, 170)
    verify(couple(source, target, reg=0), source, target, reg=0)


@pytest.mark.parametrize("reg", [0.05, 0.01, None, 0])
def test_past_memory_a_few_passes_give_the_answer_of_the_whole_matrix(monkeypatch, reg):
    source, target = np.random.default_rng(0).normal(size=(2, 3000, 64))
    whole = couple(source, target, reg)
    expected = whole.carry(source[:, :3])
    monkeypatch.setattr(gains, "MATRIX_BYTES", 10**7)
    entries, multiplied = [], gains.Gains._multiplied

    def counted(*call):
        entries.append((block := multiplied(*call)).size)
        return block

    monkeypatch.setattr(gains.Gains, "_multiplied", counted)
    coupling = couple(source, target, reg)
    assert np.abs(coupling.carry(source[:, :3]) - expected).mean() < 1e-3
    assert coupling.distance == pytest.approx(whole.distance, rel=1e-5 if reg != 0 else 1e-13)
    assert 3 <= sum(entries) / 3000**2 <= 6


@pytest.mark.parametrize(("width", "reg"), [(130, 0.1), (8, 0.01), (8, 0)])
def test_memory_stops_growing_with_the_kernel(monkeypatch, width, reg):
    whole = 4 * 5000**2
    monkeypatch.setattr(gains, "MATRIX_BYTES", whole // 4)
    monkeypatch.setattr(tiled, "_ENTRIES_PER_POINT", 40)
    source, target = np.random.default_rng(0).normal(size=(2, 5000, width))
    couple(source[:2001], target[:9], reg)  # Loads the libraries.
    assert peak_bytes(lambda: couple(source, target, reg).carry(source[:, :5])) < 0.75 * whole


@pytest.mark.parametrize("reg", [0.05, 0])
def test_threads_change_nothing_past_memory(draw, monkeypatch, reg):
    monkeypatch.setattr(gains, "MATRIX_BYTES", 1 << 20)
    assert_threads_change_nothing(*draw("normal", 2200, 1300), reg)
