import numpy as np
import ot
import pytest
from scipy.io import loadmat
from scipy.spatial.distance import cdist

from dacli.numerics.transport import couple

SOURCE, TARGET, PROBABILITIES = [[0], [2]], [[3], [4], [5]], [0.1, 0.9]


def test_worked_example_exact():
    coupling = couple(SOURCE, TARGET, reg=0)
    np.testing.assert_allclose(coupling.plan(), [[1 / 3, 1 / 6, 0], [0, 1 / 6, 1 / 3]])
    assert coupling.distance == pytest.approx(np.sqrt(28 / 3))
    np.testing.assert_allclose(coupling.carry(PROBABILITIES), [0.1, 0.5, 0.9])


def test_worked_example_with_eps_4():
    mean_cost = (9 + 16 + 25 + 1 + 4 + 9) / 6
    coupling = couple(SOURCE, TARGET, reg=4 / mean_cost)
    np.testing.assert_allclose(coupling.carry(PROBABILITIES), [0.3152, 0.5, 0.6848], atol=1e-4)


@pytest.mark.parametrize("size", [150, 1000, 4000])
def test_on_a_line_the_exact_plan_sorts(draw, size):
    source, target = draw("line", size, size)
    coupling = couple(source, target, reg=0)
    ranks = target[:, 0].argsort().argsort()
    np.testing.assert_allclose(coupling.carry(source), np.sort(source, axis=0)[ranks])


@pytest.mark.parametrize("reg", [0, 1e-7])
def test_a_translation_is_recovered(draw, reg):
    source, _ = draw("normal", 80, 1)
    order = np.random.default_rng(0).permutation(80)
    coupling = couple(source, source[order] + [3, 0, 4, 0, 0, 0], reg)
    assert coupling.distance == pytest.approx(5, rel=1e-4)
    np.testing.assert_allclose(coupling.carry(np.arange(80)), order, atol=1e-3)


def test_a_tiny_exact_distance_is_not_lost_to_cancellation(draw):
    source, _ = draw("normal", 50, 1)
    assert couple(source, source + np.eye(6)[0] * 1e-10, 0).distance == pytest.approx(1e-10, 1e-5)


def test_a_cloud_is_at_no_distance_from_itself(draw):
    source, _ = draw("wide", 60, 1)
    assert couple(source, source, reg=0).distance == 0
    assert couple(source, source, reg=0.01).distance < 1e-5


@pytest.mark.parametrize("reg", [1e9, 1e300])
def test_a_huge_reg_gives_the_independent_plan(draw, reg):
    source, target = draw("normal", 30, 20)
    coupling = couple(source, target, reg)
    np.testing.assert_allclose(coupling.plan(), 1 / 600, rtol=1e-5)
    assert coupling.distance**2 == pytest.approx(cdist(source, target, "sqeuclidean").mean())


@pytest.mark.parametrize(("tol", "gap"), [(1e-4, 3e-4), (1e-12, 1e-10)])
@pytest.mark.parametrize("reg", [0.5, 0.03])
def test_the_entropic_plan_is_that_of_pot(draw, reg, tol, gap):
    source, target = draw("normal", 70, 90)
    weights = np.random.default_rng(0).random(70)
    costs = cdist(source, target, "sqeuclidean")
    expected = ot.sinkhorn(
        weights / weights.sum(), ot.unif(90), costs, reg * costs.mean(), stopThr=1e-14
    )
    plan = couple(source, target, reg, tol, source_weights=weights).plan()
    assert np.abs(plan - expected).sum() < gap


@pytest.mark.parametrize("reg", [0, 0.01])
def test_real_features(real_data, verify, reg):
    source, target = (
        loadmat(real_data / "office_caltech_surf" / f"{name}_SURF_L10.mat")["fts"]
        for name in ("webcam", "dslr")
    )
    verify(couple(source, target, reg), source, target, reg)
