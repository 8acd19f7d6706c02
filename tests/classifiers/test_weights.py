"""A weight of w counts as w copies of a sample."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dacli.classifiers import CLASSIFIERS
from dacli.core.rows import Rows
from tests.problems import blobs, labeled

(X, Y), NEW = blobs(0, spread=3), Rows.of(blobs(1, spread=3)[0])
NEW_NEARBY = Rows.of(blobs(1)[0])
COPIES = np.random.default_rng(0).permutation([1, 1, 4] * 30)
WEIGHTED = replace(labeled(X, Y), weights=COPIES.astype(float))
COPIED = labeled(X.repeat(COPIES, axis=0), Y.repeat(COPIES))


@pytest.mark.parametrize(
    ("name", "parameters", "tolerance"),
    [("logistic", {}, 1e-3), ("lda", {}, 1e-9)],
)
def test_probabilities_equal_those_of_copies(name, parameters, tolerance):
    fitted = (CLASSIFIERS[name](**parameters).fit(data, 0) for data in (WEIGHTED, COPIED))
    assert_allclose(*(model.probabilities(NEW) for model in fitted), atol=tolerance)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("template", {}), ("svm", {"gamma": 0.02}), ("svm", {"kernel": "linear"})],
)
def test_labels_equal_those_of_copies(name, parameters):
    fitted = (CLASSIFIERS[name](**parameters).fit(data, 0) for data in (WEIGHTED, COPIED))
    first, second = (model.probabilities(NEW).argmax(axis=1) for model in fitted)
    assert np.mean(first == second) >= 0.98


@pytest.mark.parametrize(
    ("name", "parameters"),
    [*((name, {}) for name in CLASSIFIERS), ("template", {"relevance": "pixel"})],
)
def test_rows_without_weight_have_no_say(name, parameters):
    x, y = blobs(0, 300)
    wrong = np.arange(300) % 3 > 0
    data = labeled(x, np.where(wrong, (y + 1) % 3, y))
    weighted = replace(data, weights=np.where(wrong, 1e-4, 3))
    plain, found, expected = (
        CLASSIFIERS[name](**parameters).fit(each, 0).probabilities(NEW_NEARBY).argmax(axis=1)
        for each in (data, weighted, weighted.take(np.flatnonzero(~wrong)))
    )
    assert np.mean(plain == expected) < 0.6 < 0.95 < np.mean(found == expected)


@pytest.mark.parametrize("k", [1, 7])
def test_knn_counts_effective_samples(k):
    # The copies' effective size is a third of their number.
    weighted = CLASSIFIERS["knn"](k=k).fit(WEIGHTED, 0)
    copied = CLASSIFIERS["knn"](k=3 * k).fit(COPIED, 0)
    assert_allclose(weighted.probabilities(NEW), copied.probabilities(NEW), atol=1e-12)


def test_boosting_with_equal_weights_is_boosting_without():
    x, y = blobs(0, 600, spread=3)
    plain, weighted = (
        CLASSIFIERS["boosting"](rounds=5).fit(replace(labeled(x, y), weights=w), 0)
        for w in (None, np.ones(600))
    )
    assert np.abs(plain.probabilities(NEW) - weighted.probabilities(NEW)).mean() < 0.005
