import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from dacli.core.rows import Rows
from dacli.numerics import neighbours
from dacli.numerics.fingerprints import row_fingerprints
from dacli.numerics.principal import principal_axes, rough_axes
from dacli.numerics.softmax import fit_temperature, softmax


@pytest.mark.parametrize("shape", [(5000, 8), (12, 5000)])
def test_principal_axes_equal_scikit_learns(shape):
    x = np.random.default_rng(0).normal(size=shape) * np.linspace(1, 3, shape[1]) + 1e5
    center, axes = principal_axes(x, 5)
    reference = PCA(5, svd_solver="full").fit(x)
    assert_allclose(center, reference.mean_)
    assert_allclose(np.abs(reference.components_ @ axes), np.eye(5), atol=1e-7)


@pytest.mark.parametrize("by_tree", [False, True])
@pytest.mark.parametrize("count", [1, 4])
def test_neighbours_far_from_the_origin_in_float32(by_tree, count, monkeypatch):
    monkeypatch.setattr(neighbours, "_TREE_PAIRS", 0 if by_tree else np.inf)
    points, queries = (np.random.default_rng(0).normal(size=(2, 300, 3)) + 1e4).astype(np.float32)
    found = neighbours.nearest(points, Rows.of(queries), count)
    distances = cdist(queries, points)
    assert_allclose(np.sort(np.take_along_axis(distances, found, 1)), np.sort(distances)[:, :count])


def test_the_temperature_that_drew_the_classes_is_found():
    random = np.random.default_rng(0)
    scores = 100 * random.normal(size=(20_000, 3))
    y = random.multinomial(1, softmax(scores / 70)).argmax(axis=1)
    assert fit_temperature(scores, y) == pytest.approx(70, rel=0.04)


def test_few_samples_told_apart_give_no_certainty():
    scores = np.array([[1.0, 0], [0, 1]] * 2)
    confidence = softmax(scores / fit_temperature(scores, np.array([0, 1] * 2))).max(axis=1)
    # Laplace's rule of succession for four successes.
    assert_allclose(confidence, 5 / 6, atol=1e-5)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_fingerprints_tell_apart_rows_that_differ_in_sign_or_order(dtype):
    rows = np.indices((3,) * 7).reshape(7, -1).T
    rows = (rows if dtype == np.uint8 else rows - 1).astype(dtype)
    assert len(set(row_fingerprints(rows).tolist())) == len(rows)
    assert_array_equal(row_fingerprints(rows[::-1]), row_fingerprints(rows)[::-1])


def test_equal_values_have_equal_fingerprints():
    assert len(set(row_fingerprints(np.array([[0.0, np.nan], [-0.0, -np.nan]])).tolist())) == 1


@pytest.mark.parametrize("shape", [(300, 80), (80, 300)])
def test_rough_axes_hold_what_the_leading_ones_do(shape):
    random = np.random.default_rng(0)
    x = (random.normal(size=shape) * 0.97 ** np.arange(shape[1])).astype(np.float32)
    axes = rough_axes(x, 10, seed=0)
    assert_allclose(axes.T @ axes, np.eye(10), atol=1e-4)
    assert_allclose(np.linalg.norm(x @ axes, axis=0), np.linalg.svd(x)[1][:10], rtol=0.01)
