import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize as scipy_minimize
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from dacli.core.parallel import serial_blas, use_jobs
from dacli.numerics.descent import minimize
from dacli.numerics.logistic import fit_class_scores, fit_log_odds


def drawn(count, width, classes, apart=1.0):
    rng = np.random.default_rng(count + width)
    y = np.arange(count) % classes
    return rng.normal(size=(count, width)) + apart * rng.normal(size=(classes, width))[y], y


def chances(x, y, C=0.1):
    center = x.mean(axis=0)
    weights, biases = fit_class_scores(x, y, np.ones(len(y)), C, center)
    return softmax((x - center) @ weights + biases, axis=1)


def newton(C):
    return LogisticRegression(C=C, solver="newton-cg", tol=1e-10, max_iter=500)


@pytest.mark.parametrize(
    ("count", "width", "classes", "apart"),
    [(9000, 6, 4, 1), (300, 1, 10, 1), (160, 20, 80, 1), (200, 320, 5, 0.2), (300, 8, 3, 0)],
)
def test_class_scores_are_those_of_newtons_method(count, width, classes, apart):
    x, y = drawn(count, width, classes, apart)
    assert_allclose(chances(x, y), newton(0.1).fit(x, y).predict_proba(x), atol=3e-3)


def test_a_class_and_a_column_that_the_sample_misses():
    x, y = drawn(9000, 4, 3)
    y[1], x[:, 0] = 3, 0
    x[1::300, 0] = 5
    assert_allclose(chances(x, y), newton(0.1).fit(x, y).predict_proba(x), atol=5e-3)


def test_a_difference_between_columns_that_float32_would_lose():
    x, y = drawn(500, 3, 3)
    common = 1e4 * np.random.default_rng(0).normal(size=500)
    near = np.column_stack([common + 1e-1 * x[:, 0], common, x[:, 1:]])
    turn = np.eye(4)
    turn[:2, :2] = np.array([[1, 1], [-1, 1]]) / 2**0.5
    expected = newton(100).set_params(solver="newton-cholesky").fit(near @ turn, y)
    assert_allclose(chances(near, y, 100), expected.predict_proba(near @ turn), atol=3e-3)


@pytest.mark.parametrize("width", [5, 320])
def test_values_beyond_the_range_of_float32(width):
    x, y = drawn(4000, width, 3, 0.1)
    assert_allclose(chances(1e45 * x, y), chances(x, y, 1e12), atol=3e-3)


def test_models_fitted_together_are_those_fitted_alone():
    x, y = drawn(600, 7, 2, 0.3)
    x -= x.mean(axis=0)
    masses = np.random.default_rng(0).integers(0, 3, (4, len(y)))
    weights, biases = fit_log_odds(x, y == 1, masses, 0.5)
    for found, own in zip(expit(x @ weights + biases).T, masses, strict=True):
        assert_allclose(found, newton(0.5).fit(x, y, own).predict_proba(x)[:, 1], atol=2e-3)


def test_threads_change_nothing():
    x, y = drawn(30_000, 60, 10, 0.3)
    # BLAS is held to one thread, as in every run.
    with serial_blas(), use_jobs(1):
        alone = chances(x, y)
    with serial_blas(), use_jobs(3):
        assert_array_equal(chances(x, y), alone)


@pytest.mark.parametrize("preconditioned", [False, True])
def test_descent_goes_on_well_past_its_memory(preconditioned):
    curvatures = np.geomspace(1, 300, 40)

    def objective(point):
        odds = np.exp(point.mean())
        return curvatures @ (point - 1) ** 2 / 2 + odds, curvatures * (point - 1) + odds / 40

    divisors = curvatures**0.5 if preconditioned else 1
    point, converged = minimize(objective, np.zeros(40), 1e-7, lambda g: g / divisors, steps=250)
    assert converged
    assert_allclose(point, scipy_minimize(objective, point * 0, jac=True, tol=1e-9).x, atol=1e-6)
