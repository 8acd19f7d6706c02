"""The Gaussian machine's solver, against LIBSVM."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from dacli.classifiers import svm
from dacli.core.errors import Note
from dacli.core.parallel import use_jobs
from dacli.core.rows import Rows
from dacli.numerics import margins
from dacli.numerics.gaussian_kernel import GaussianKernel
from tests.problems import blobs, labeled


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("count", "width", "classes", "C"),
    [(90, 4, 2, 3), (90, 300, 3, 3), (900, 300, 2, 1), (700, 3, 5, 30), (2400, 2, 2, 10)],
)
def test_scores_are_libsvms(count, width, classes, C, weighted):
    (x, y), (new, _) = (blobs(seed, count, width, classes, spread=5) for seed in (0, 1))
    x, y = x[10:], y[10:]
    weights = np.random.default_rng(0).lognormal(size=len(y)) if weighted else None
    model = svm.SupportVectors(C=C).fit(replace(labeled(x, y), weights=weights), 0)
    reference = SVC(C=C, gamma=model.gamma, tol=1e-6).fit(x, y, sample_weight=weights)
    found = model.row_scores(Rows.of(new))
    found = found[:, 1] if classes == 2 else found
    # A margin next to zero can turn a vote.
    assert np.mean(np.abs(found - reference.decision_function(new)) < 0.01) > 0.995
    assert_allclose(model.vector_counts, reference.n_support_, rtol=0.02, atol=2)


@pytest.mark.parametrize("seed", range(12))
def test_the_conditions_of_the_optimum_hold(seed):
    rng = np.random.default_rng(seed)
    count = rng.choice([2, 3, 40, 257, 600])
    # Few distinct points, so that many are there twice, with either label.
    x = rng.integers(0, rng.choice([1, 3, 30]), (count, 2)).astype(float)
    signs = np.append([1, -1], np.where(rng.random(count - 2) < rng.random(), 1, -1))
    limits, gamma = signs * rng.lognormal(0, 2, count), 10 ** rng.uniform(-2, 1)
    found = margins.fit_machine(GaussianKernel(x, gamma).among, np.arange(count), limits)
    used = found.coefficients / limits
    margin = signs * (np.exp(-gamma * cdist(x, x, "sqeuclidean")) @ found.coefficients + found.bias)
    assert found.converged
    assert found.coefficients.sum() == pytest.approx(0, abs=1e-8)
    assert 0 <= used.min() <= used.max() <= 1 + 1e-12
    assert np.all(margin[used > 0] < 1.001)
    assert np.all(margin[used < 1 - 1e-12] > 0.999)


def test_neither_threads_nor_compiling_change_a_bit(monkeypatch):
    data, found = labeled(*blobs(0, 900, spread=5)), []
    for jobs, affordable in (1, 10**9), (3, 0):
        monkeypatch.setattr(margins, "_affordable_steps", affordable)
        with use_jobs(jobs):
            found.append(svm.SupportVectors().fit(data, 0).probabilities(data.rows))
    assert_array_equal(*found)


@pytest.mark.parametrize("count", [200, 1200])
def test_a_fit_that_is_cut_short_says_so(count, monkeypatch):
    monkeypatch.setattr(margins, "_MOST_STEPS", 1)
    x, y = blobs(0, count, 2, 2, spread=9)
    with pytest.warns(Note, match="stopped before it converged"):
        svm.SupportVectors(C=1e9).fit(labeled(x, y), 0)


def test_the_kernel_far_from_the_origin():
    x, new = (np.float32(blobs(seed)[0] + 1e4) for seed in (0, 1))
    expected = np.exp(-0.1 * cdist(new, x, "sqeuclidean"))
    assert_allclose(GaussianKernel(x, 0.1).of(new), expected, atol=1e-5)


def test_an_absurd_row_is_far_from_all_others():
    x, y = blobs()
    x = x.astype(np.float32)
    absurd = np.vstack([np.full_like(x[:1], 1e30), x[1:]])
    assert GaussianKernel(x, 0.1).of(absurd)[0].max() < 1e-300
    model = svm.SupportVectors().fit(labeled(absurd, y), 0)
    assert_allclose(model.probabilities(Rows.of(absurd)).sum(axis=1), 1)
