"""Large domains are coupled in batches."""

import tracemalloc

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from dacli.classifiers import CLASSIFIERS
from dacli.methods import METHODS
from dacli.numerics.transport import Batches, Tolls, solver_for
from tests.problems import blobs, solved

NAMES = pytest.mark.parametrize("name", ["ot", "ot-map", "ot-class", "ot-unbalanced", "jdot"])


def drawn(n, m):
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, 3)), rng.integers(3, size=n), rng.normal(1, 2, size=(m, 3))


@pytest.mark.parametrize(("n", "m"), [(100, 100), (101, 47), (7, 300), (300, 1), (45, 130)])
@pytest.mark.parametrize("size", [2, 20, 64])
def test_every_row_is_in_equally_many_batches_of_the_size_asked_for(n, m, size):
    source, classes, target = drawn(n, m)
    pairs = Batches.dealt(source, target, classes, size, 0).pairs
    for parts, count in zip(zip(*pairs, strict=True), (n, m), strict=True):
        uses = np.bincount(np.concatenate(parts), minlength=count)
        assert uses.min() == uses.max() > 0
        assert 0 < min(map(len, parts)) <= max(map(len, parts)) <= size
    assert np.ptp([np.bincount(classes[rows], minlength=3) for rows, _ in pairs], axis=0).max() <= 1


@pytest.mark.parametrize("reg", [0, 0.05])
def test_each_block_of_the_plan_is_that_of_pot(reg):
    source, classes, target = drawn(120, 60)
    batches = Batches.dealt(source, target, classes, 30, 0)
    coupling = solver_for(source, target, reg, 1e-10, None, batches).solve()
    costs, expected = ot.dist(source, target), np.zeros((120, 60))
    eps = reg * costs[np.ix_(*batches.pairs[0])].mean()
    for pair in batches.pairs:
        block = costs[np.ix_(*pair)]
        plan = ot.sinkhorn([], [], block, eps, numItermax=10**5) if reg else ot.emd([], [], block)
        expected[np.ix_(*pair)] = plan / 4
    assert_allclose(coupling.plan(), expected, atol=1e-8)
    assert coupling.distance**2 == pytest.approx((expected * costs).sum())
    assert_allclose(coupling.carry(source), 60 * expected.T @ source, atol=1e-6)
    assert_allclose(coupling.carry_back(target), 120 * expected @ target, atol=1e-6)


def test_tolls_reach_the_rows_they_are_meant_for():
    source, _, target = drawn(90, 90)
    classes, wanted = np.arange(90) % 3, (target[:, 0].argsort().argsort() // 30)
    batches = Batches.dealt(source, target, classes, 45, 0)
    tolls = Tolls(classes, 100.0 * np.not_equal.outer(np.arange(3), wanted))
    carried = (
        solver_for(source, target, None, 1e-4, None, batches).solve(tolls).carry(np.eye(3)[classes])
    )
    assert np.mean(carried.argmax(axis=1) == wanted) > 0.85


def test_the_kernels_of_batches_are_not_kept():
    source, classes, target = drawn(20_000, 20_000)
    batches = Batches.dealt(source, target, classes, 1000, 0)
    tracemalloc.start()
    solver_for(source, target, 0.1, 1e-4, None, batches).solve().carry(source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.4 * 4 * 1000 * 20_000


@NAMES
def test_large_domains_go_in_batches_with_a_note_and_nearly_the_same_labels(name, monkeypatch):
    (x, y), (target, _) = blobs(0, 1200), blobs(1, 900, shift=3)

    def run(**parameters):
        solution = solved(x, y, target, METHODS[name](**parameters), CLASSIFIERS["lda"]())
        return solution.adapted, " ".join(solution.notes)

    whole, notes = run()
    assert "batches" not in notes
    monkeypatch.setattr(METHODS[name], "most_pairs", 10**6)
    monkeypatch.setattr(METHODS[name], "automatic_batch", 300)
    batched, notes = run()
    assert notes.count("coupled in 6 batches of up to 300") == 1
    assert (whole.chosen["batch"], batched.chosen["batch"]) == (0, 300)
    same = whole.probabilities.argmax(axis=1) == batched.probabilities.argmax(axis=1)
    assert same.mean() > 0.95
    assert_allclose(run(batch=0)[0].probabilities, whole.probabilities)


def test_batches_of_equal_points_lend_and_borrow_no_scale():
    points = np.append(np.zeros(30), [1.0, 2.0])[:, None]
    batches = Batches.dealt(points, points, np.zeros(32, int), 4, 0)
    coupling = solver_for(points, points, None, 1e-4, None, batches).solve()
    assert coupling.carry(points).mean() == pytest.approx(points.mean())
    assert coupling.distance**2 == pytest.approx(
        (coupling.plan() * ot.dist(points)).sum(), rel=1e-4
    )
