"""New samples through a solved run, and the model that stands in for a method without one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.classifiers import CLASSIFIERS
from dacli.core.errors import InputError
from dacli.core.parallel import use_jobs
from dacli.methods import METHODS, stand_in
from dacli.pipeline.labeller import Labeller
from dacli.pipeline.solve import Predictor
from tests.problems import blobs, solved

X, Y = blobs(0, spread=2)
TARGET, _ = blobs(1, count=60, shift=2, spread=2)
TABLE = {"kind": "table"}


def labeller_of(method="none", classifier="logistic", normalize="domain-zscore", x=X):
    solution = solved(x, Y, TARGET, METHODS[method](), CLASSIFIERS[classifier](), normalize)
    probabilities = solution.adapted.probabilities
    labeller = Labeller(solution.classes, TABLE, solution.predictor)
    if labeller.lacks_model:
        labeller = labeller.with_stand_in(TARGET, probabilities)
    return labeller, probabilities


def imitating(samples, probabilities, features=TABLE):
    classes = tuple(map(str, range(probabilities.shape[1])))
    return Labeller(classes, features, Predictor((), None)).with_stand_in(samples, probabilities)


def rings(seed, count):
    """Two classes that no line tells apart."""
    x = np.random.default_rng(seed).normal(size=(count, 2))
    return x, (np.hypot(*x.T) > 1.2).astype(int)


@pytest.mark.parametrize("normalize", ["domain-zscore", "l2,safe-zscore,pca:3"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_repeats_its_run_row_by_row(method, normalize):
    labeller, run = labeller_of(method, normalize=normalize)
    together = labeller.probabilities(TARGET)
    assert_allclose(together, run, atol=1e-9 if labeller.agreement is None else 1e-3)
    alone = [labeller.probabilities(row[None])[0] for row in TARGET[::12]]
    assert_allclose(alone, together[::12], atol=1e-6)


def test_new_rows_get_the_statistics_of_the_target():
    labeller, _ = labeller_of(classifier="knn")
    new = blobs(2, shift=2, spread=2)[0][:30]
    source, moved = (X - X.mean(0)) / X.std(0), (new - TARGET.mean(0)) / TARGET.std(0)
    nearest = ((moved[:, None] - source) ** 2).sum(axis=2).argmin(axis=1)
    assert_array_equal(labeller.probabilities(new).argmax(axis=1), Y[nearest])


@pytest.mark.parametrize("x", [X, np.where(np.eye(90, 4), np.nan, X)], ids=["whole", "gaps"])
def test_a_missing_value_is_the_mean_of_the_source(x):
    labeller, _ = labeller_of(x=x)
    if labeller.lacks_filling:
        labeller = labeller.with_filling([x], TARGET)
    gaps = np.eye(60, 4, dtype=bool)
    assert_allclose(
        labeller.probabilities(np.where(gaps, np.nan, TARGET)),
        labeller.probabilities(np.where(gaps, np.nanmean(x, axis=0), TARGET)),
    )


def test_a_value_that_overflows_is_refused_by_its_row():
    labeller, _ = labeller_of("ot")
    with pytest.raises(InputError, match="sample 2 has values too large"):
        labeller.probabilities(np.array([TARGET[0], [1e308, -1e308, 1e308, -1e308]]))


def test_the_stand_in_follows_a_curved_boundary_in_unscaled_columns():
    (x, y), (new, truth), units = rings(0, 400), rings(1, 500), [1e-3, 1e4]
    labeller = imitating(x * units + 1e5, np.eye(2)[y])
    assert labeller.agreement == 100
    assert np.mean(labeller.probabilities(new * units + 1e5).argmax(axis=1) == truth) > 0.96


def test_rows_beyond_the_landmarks_count_and_agreement_is_measured(monkeypatch):
    monkeypatch.setattr(stand_in, "_LANDMARKS", 30)
    x, y = rings(0, 900)
    labeller = imitating(x, np.eye(2)[y])
    assert labeller.agreement == pytest.approx(
        100 * np.mean(labeller.probabilities(x).argmax(axis=1) == y)
    )
    monkeypatch.setattr(stand_in, "_MOST_ROWS", 30)
    assert imitating(x, np.eye(2)[y]).agreement + 2 < labeller.agreement < 100


@pytest.mark.parametrize("count", [1, 2, 60])
@pytest.mark.parametrize("shares", [[0, 1, 0], [0.7, 0, 0.3]])
def test_one_predicted_class(count, shares):
    labeller = imitating(TARGET[:count], np.tile(np.array(shares, float), (count, 1)))
    assert_allclose(labeller.probabilities(X), np.tile(shares, (len(X), 1)), atol=1e-9)


def test_a_class_that_was_never_predicted_stays_so():
    x, y = rings(0, 200)
    assert 1 not in imitating(x, np.eye(3)[2 * y]).probabilities(rings(1, 500)[0]).argmax(axis=1)


def test_the_order_and_copies_of_rows_and_threads_have_no_say():
    x, y = rings(0, 300)
    rows = np.random.default_rng(0).permutation(np.r_[:300, :50])
    with use_jobs(1):
        expected = imitating(x, np.eye(2)[y]).probabilities(x + 0.1)
    with use_jobs(3):
        assert_array_equal(imitating(x[rows], np.eye(2)[y[rows]]).probabilities(x + 0.1), expected)


def test_the_patterns_of_large_pictures_give_a_small_model():
    random, y = np.random.default_rng(0), np.arange(40) % 2
    stripes = np.stack(np.indices((84, 128))) % 2 * 60
    pictures = (stripes[y] + random.integers(120, size=(40, 84, 128))).astype(np.uint8)
    labeller = imitating(pictures[:20], np.eye(2)[y[:20]], {"kind": "lbp"})
    assert_array_equal(labeller.probabilities(pictures[20:]).argmax(axis=1), y[20:])
    assert sum(array.nbytes for array in labeller.predictor.pack().values()) < 500_000
