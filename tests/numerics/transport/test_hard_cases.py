import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from dacli.core.errors import DacliError, SolverError
from dacli.numerics.transport import annealing, couple, network

EVERY_SOLVER = pytest.mark.parametrize(("reg", "tol"), [(0, 1e-4), (0.02, 1e-4), (0.02, 1e-10)])


@pytest.mark.parametrize("shape", [(60, 60), (45, 70)])
@pytest.mark.parametrize(
    ("reg", "tol"),
    [
        (0, 1e-12),
        (1e-9, 1e-4),
        (1e-9, 1e-12),
        (1e-4, 1e-8),
        (0.002, 1e-4),
        (0.05, 1e-4),
        (9, 1e-12),
    ],
)
def test_every_kind_of_cloud_meets_its_tolerance(draw, verify, kind, shape, reg, tol):
    source, target = draw(kind, *shape)
    verify(couple(source, target, reg, tol), source, target, reg, tol)


@pytest.mark.parametrize("reg", [0, 1e-8, 0.01])
def test_weights_may_be_zero_tiny_and_of_any_total(draw, verify, kind, reg):
    source, target = draw(kind, 50, 40)
    weights = 1e30 * np.random.default_rng(0).random(50) ** 12
    weights[::7], weights[1] = 0, 1e-200
    coupling = couple(source, target, reg, source_weights=weights)
    verify(coupling, source, target, reg, weights=weights)
    assert not coupling.plan()[::7].any()


@EVERY_SOLVER
@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 400), (400, 2)])
def test_lopsided_shapes(draw, verify, shape, reg, tol):
    source, target = draw("normal", *shape)
    verify(couple(source, target, reg, tol), source, target, reg, tol)


@EVERY_SOLVER
@pytest.mark.parametrize("gap", [0, 2.5, 1e200])
def test_all_points_equal(reg, tol, gap):
    coupling = couple(np.full((7, 4), 0.1), np.full((3, 4), 0.1 + gap), reg, tol)
    assert coupling.distance == pytest.approx(2 * gap)
    np.testing.assert_allclose(coupling.carry(np.arange(7)), 3, rtol=1e-6)


@EVERY_SOLVER
@pytest.mark.parametrize(
    ("dtype", "factor"),
    [(np.float32, 1e-20), (np.float32, 1e20), (np.float64, 1e-250), (np.float64, 1e250)],
)
def test_the_scale_of_the_features_changes_only_the_distance(draw, reg, tol, dtype, factor):
    source, target = draw("normal", 40, 30)
    plain = couple(source, target, reg, tol)
    scaled = couple((factor * source).astype(dtype), (factor * target).astype(dtype), reg, tol)
    assert scaled.distance / factor == pytest.approx(plain.distance, rel=1e-4)
    assert np.abs(scaled.plan() - plain.plan()).sum() < 3e-4


@EVERY_SOLVER
@pytest.mark.parametrize(("dtype", "noise"), [(np.float32, 1), (np.float64, 1e-4)])
@pytest.mark.parametrize("target_offset", [1e6, 0])
def test_huge_offsets(draw, verify, reg, tol, dtype, noise, target_offset):
    source, target = draw("normal", 40, 30)
    source = (1e6 + noise * source).astype(dtype)
    target = (target_offset + noise * target).astype(dtype)
    verify(couple(source, target, reg, tol), source, target, reg, tol)


@pytest.mark.parametrize("seed", range(4))
def test_outliers_do_not_blur_the_exact_plan_of_the_other_points(draw, seed):
    source, target = draw("plane", 90, 90, seed)
    far = [[1e9, -1e9]]
    plan = couple(np.vstack([far, source]), np.vstack([far, target]), reg=0).plan()
    np.testing.assert_array_equal(plan[1:, 1:] > 0, couple(source, target, reg=0).plan() > 0)


@pytest.mark.parametrize("kind", ["duplicates", "ties"])
def test_row_order_does_not_choose_among_optimal_plans(draw, kind):
    source, target = draw(kind, 80, 70)
    rng = np.random.default_rng(0)
    rows, columns = rng.permutation(80), rng.permutation(70)
    shuffled = couple(source[rows], target[columns], reg=0).plan()
    np.testing.assert_array_equal(shuffled, couple(source, target, reg=0).plan()[rows][:, columns])


def test_a_loose_tolerance_starves_no_target_row(draw, kind):
    plan = couple(*draw(kind, 300, 400), reg=0.003, tol=5).plan()
    assert plan.sum(axis=0).min() > 0.49 / 400


@pytest.mark.parametrize(
    ("reg", "tol", "advice"),
    [(1e-30, 1e-4, "use reg=0"), (0.01, 1e-30, "raise tol"), (0, 1e-30, "raise tol")],
)
def test_what_float64_cannot_do_is_refused(draw, reg, tol, advice):
    with pytest.raises(DacliError, match=advice):
        couple(*draw("normal", 30, 23), reg, tol, source_weights=np.sqrt(np.arange(30)))


@pytest.mark.parametrize(
    ("module", "limit", "reg"), [(annealing, "_MOST_STEPS", 0.01), (network, "_MOST_ROUNDS", 0)]
)
def test_a_solve_that_runs_out_of_steps_returns_nothing(draw, monkeypatch, module, limit, reg):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(SolverError, match="reg"):
        couple(*draw("normal", 30, 23), reg)


@st.composite
def problems(draw):
    width, height = draw(st.integers(1, 4)), draw(st.integers(1, 12))
    numbers = st.integers(-2, 2).map(float) | st.floats(-1e3, 1e3).map(lambda x: round(x, 6))
    source = draw(arrays(float, (height, width), elements=numbers))
    target = draw(arrays(float, (draw(st.integers(1, 12)), width), elements=numbers))
    weights = draw(st.none() | arrays(float, height, elements=st.floats(0, 1)).filter(np.any))
    return source, target, weights


@given(
    problems(),
    st.sampled_from([0, 1e-9, 1e-5, 1e-3, 0.02, 1, 1e9]),
    st.sampled_from([1e-2, 1e-4, 1e-11]),
)
def test_any_small_problem_is_solved(verify, problem, reg, tol):
    source, target, weights = problem
    coupling = couple(source, target, reg, tol, source_weights=weights)
    verify(coupling, source, target, reg, tol, weights)


@given(problems())
def test_the_exact_distance_is_symmetric_and_the_least(problem):
    source, target, _ = problem
    distance = couple(source, target, reg=0).distance
    assert couple(target, source, reg=0).distance == pytest.approx(distance, abs=1e-4)
    assert couple(source, target, reg=0.05, tol=1e-12).distance >= distance - 1e-2
