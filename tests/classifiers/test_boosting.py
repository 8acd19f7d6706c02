"""The trees, against scikit-learn's."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import HistGradientBoostingClassifier

from dacli.classifiers.boosting import Boosting
from dacli.core.parallel import use_jobs
from dacli.core.rows import Rows
from dacli.numerics import trees
from dacli.numerics.bins import Binned
from tests.problems import blobs, labeled


# In small leaves of many features equal gains are common, and rounding chooses among them.
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("width", "leaves"), [(1, 31), (5, 2), (8, 12)])
@pytest.mark.parametrize("weighted", [False, True])
def test_probabilities_are_scikit_learns(classes, width, leaves, weighted):
    (x, y), (new, _) = (blobs(seed, 1200, width, classes, spread=4) for seed in (0, 1))
    x, y, weights = x[101:], y[101:], None
    if weighted:
        # Few values, since the library's quantiles are weighted and ours are not.
        x, weights = x.round(), np.random.default_rng(0).lognormal(size=len(y))
    data = replace(labeled(x, y), weights=weights)
    found = Boosting(rounds=8, rate=0.3, leaves=leaves).fit(data, 0).probabilities(Rows.of(new))
    reference = HistGradientBoostingClassifier(
        max_iter=8, learning_rate=0.3, max_leaf_nodes=leaves, l2_regularization=1
    )
    assert_allclose(found, reference.fit(x, y, weights).predict_proba(new), atol=1e-5)


@pytest.mark.parametrize("classes", [2, 5])
def test_threads_do_not_change_a_bit(classes, monkeypatch):
    monkeypatch.setattr(trees, "_THREADED_VALUES", 1000)
    data, found = labeled(*blobs(0, 1000, 13, classes, spread=5)), []
    for jobs in 1, 3:
        with use_jobs(jobs):
            found.append(Boosting(rounds=5).fit(data, 0).probabilities(data.rows))
    assert_array_equal(*found)


def test_constant_features_give_the_shares():
    x, y = np.ones((40, 3)), np.arange(40) // 30
    found = Boosting().fit(labeled(x, y), 0).probabilities(Rows.of(x[:1]))
    assert_allclose(found, [[0.75, 0.25]], atol=1e-6)


def test_two_samples_are_told_apart():
    data = labeled(np.array([[0.0], [1.0]]), np.arange(2))
    assert_array_equal(
        Boosting(leaves=10**9).fit(data, 0).probabilities(data.rows).argmax(1), [0, 1]
    )


@pytest.mark.parametrize("count", [100, 150, 333])
def test_bins_are_cut_at_the_quantiles(count):
    x = np.random.default_rng(0).normal(size=(count, 1))
    binned = Binned.of(x, 16)
    expected = np.quantile(x, np.arange(1, 16) / 16, method="averaged_inverted_cdf")
    assert_allclose(binned.edges[:15], expected)
    assert_array_equal(binned.codes[0], (x > expected).sum(axis=1))
