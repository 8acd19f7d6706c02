import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from dacli.classifiers import CLASSIFIERS
from dacli.core.errors import InputError, Note
from dacli.core.rows import Rows
from tests.problems import blobs, labeled


@pytest.fixture(params=[(2, 4), (4, 4), (3, 300)], ids=["two", "four", "wide"])
def problem(request):
    classes, width = request.param
    shape = {"classes": classes, "width": width, "spread": 3 if width < 10 else 12}
    x, y = blobs(0, **shape)
    # Unequal classes, and centred, since liblinear penalises the intercept.
    x, y = x[10:], y[10:]
    return x - x.mean(axis=0), y, blobs(1, **shape)[0] - x.mean(axis=0)


def ours(name, problem, **parameters):
    x, y, new = problem
    return CLASSIFIERS[name](**parameters).fit(labeled(x, y), 0).probabilities(Rows.of(new))


@pytest.mark.parametrize(
    ("name", "parameters", "reference", "tolerance"),
    [
        ("logistic", {"C": 0.01}, LogisticRegression(C=0.01, tol=1e-9, max_iter=9999), 5e-3),
        ("knn", {"k": 5}, KNeighborsClassifier(5), 1e-12),
        ("lda", {"shrinkage": 0.2}, LinearDiscriminantAnalysis("lsqr", 0.2), 1e-8),
    ],
)
def test_probabilities(name, parameters, reference, tolerance, problem):
    expected = reference.fit(*problem[:2]).predict_proba(problem[2])
    assert_allclose(ours(name, problem, **parameters), expected, atol=tolerance)


def test_linear_svm(problem):
    expected = LinearSVC(C=0.01, dual=False, tol=1e-8).fit(*problem[:2]).predict(problem[2])
    assert_array_equal(ours("svm", problem, kernel="linear", C=0.01).argmax(axis=1), expected)


@pytest.mark.parametrize(
    ("name", "parameters"), [("svm", {}), ("svm", {"kernel": "linear"}), ("template", {})]
)
def test_confidence_from_scores_matches_accuracy(name, parameters):
    (x, y), (new, truth) = (blobs(seed, count=1500, spread=3) for seed in (0, 1))
    probabilities = ours(name, (x, y, new), **parameters)
    accuracy = np.mean(probabilities.argmax(axis=1) == truth)
    assert probabilities.max(axis=1).mean() == pytest.approx(accuracy, abs=0.05)


def test_more_neighbours_than_samples():
    with pytest.raises(InputError, match="k is 91, but there are only 90"):
        CLASSIFIERS["knn"](k=91).fit(labeled(*blobs()), 0)


@pytest.mark.parametrize("seed", range(4))
def test_logistic_reaches_the_optimum_beside_a_far_row(seed):
    x, y = blobs(seed, 1000, 5, spread=3)
    x[0] = 99999
    reference = LogisticRegression(C=0.1, solver="newton-cholesky", tol=1e-10, max_iter=500)
    expected = reference.fit(x, y).predict_proba(x[1:])
    assert_allclose(ours("logistic", (x, y, x[1:])), expected, atol=0.02)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("columns", [slice(1), slice(None)], ids=["value", "row"])
@pytest.mark.parametrize("far", [1e7, 1e9, 1e30])
def test_logistic_is_unmoved_by_an_absurd_row_on_the_right_side(classes, columns, far):
    x, y = blobs(0, 1000, 5, classes, spread=3)
    reference = LogisticRegression(C=0.1, tol=1e-9, max_iter=9999).fit(x[1:], y[1:])
    x[0, columns] = far
    y[0] = reference.predict(x[:1])[0]
    with pytest.warns(Note, match="typing errors"):
        probabilities = ours("logistic", (x, y, x[1:]))
    assert_allclose(probabilities, reference.predict_proba(x[1:]), atol=0.02)


@pytest.mark.filterwarnings("error")
def test_logistic_takes_a_sparse_column_of_large_amounts_as_it_is():
    x, y = blobs(0, 1000, 5, spread=3)
    x[:, 0] = np.where(np.arange(1000) % 20, 0, x[:, 0])
    expected = ours("logistic", (x, y, x), C=100)
    x[:, 0] *= 1e7
    assert_allclose(ours("logistic", (x, y, x), C=100), expected, atol=0.02)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *(("svm", {"gamma": gamma}) for gamma in (1e-320, 1e18, 1e300, 1e308)),
        *(("svm", {"kernel": k, "C": C}) for k in ("rbf", "linear") for C in (1e-15, 1e15)),
        *(("logistic", {"C": C}) for C in (1e-15, 1e15)),
    ],
    ids=str,
)
def test_the_ends_of_a_parameters_range_give_probabilities(name, parameters):
    x, y = blobs()
    assert_allclose(ours(name, (x, y, x), **parameters).sum(axis=1), 1)
