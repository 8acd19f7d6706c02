import re

import numpy as np
import pytest

from dacli.classifiers import CLASSIFIERS
from dacli.methods import METHODS
from tests.problems import blobs, solved
from tests.shifts import accuracy, class_shares, curved_boundary, recovered_share


@pytest.fixture(params=["importance", "kmm", "ulsif"])
def method(request):
    return request.param


@pytest.mark.parametrize(
    "task",
    [
        pytest.param(curved_boundary(10, 1, 0.5), id="moved and narrowed"),
        pytest.param(curved_boundary(11, 0, 0.35), id="narrowed"),
        pytest.param(curved_boundary(12, 1, 1, width=10), id="among idle columns"),
        pytest.param(curved_boundary(13, 1, 0.5, (4000, 500)), id="small target"),
    ],
)
def test_most_of_the_gap_is_recovered(method, task):
    assert recovered_share(task, method) >= 0.8


@pytest.mark.parametrize(("count", "width"), [(100, 3), (300, 200), (3000, 10)])
def test_no_harm_without_a_shift(method, count, width):
    for seed in range(3):
        task = class_shares(seed, [0.5, 0.3, 0.2], [0.5, 0.3, 0.2], count, width)
        assert accuracy(task, method) >= accuracy(task) - 2


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_the_weights_reach_every_classifier(classifier):
    x, y, target, _ = curved_boundary(0, 1, 0.5, (400, 400))
    plain, weighted = (
        solved(x + 9, y, target + 9, METHODS[name](), CLASSIFIERS[classifier]()).adapted
        for name in ("none", "importance")
    )
    assert np.abs(plain.probabilities - weighted.probabilities).max() > 0.2


def test_poor_overlap_is_tempered_and_told(method):
    (x, y), (target, _) = blobs(0, 600), blobs(1, 600, shift=4)
    careful, raw = (
        solved(x, y, target, METHODS[method](min_ess=share), CLASSIFIERS["logistic"]())
        for share in (None, 0)
    )
    details = careful.adapted.details
    assert (
        raw.adapted.details["effective_sample_size"] < 200 < 500 < details["effective_sample_size"]
    )
    assert details["overlap"] < 0.05
    assert "hardly overlap" in careful.notes[0]
    assert "tempered" in careful.notes[1]
    few = raw.adapted.details["effective_sample_size"] < 60
    assert any("leave an effective" in note for note in raw.notes) == few


def test_a_cap_holds_the_largest_weights_down(method):
    x, y, target, _ = curved_boundary(0, 1, 1, (1000, 1000))
    free, capped = (
        solved(x, y, target, METHODS[method](cap=cap), CLASSIFIERS["lda"]()).adapted.weights
        for cap in (0, 2)
    )
    expected = np.minimum(free, 2)
    assert free.max() > 4
    assert capped == pytest.approx(expected / expected.mean())


def test_the_reported_settings_repeat_the_run(method):
    task, classifier = curved_boundary(0, 1, 0.5, (500, 500))[:3], CLASSIFIERS["logistic"]()
    first = solved(*task, METHODS[method](), classifier).adapted
    again = solved(*task, METHODS[method](**first.chosen), classifier).adapted
    assert np.array_equal(first.probabilities, again.probabilities)


def test_stored_weights_follow_the_rows_of_the_input(dacli, tmp_path):
    x, y, target, _ = curved_boundary(0, 1, 1, (1000, 1000))
    np.savez("source", X=x, y=np.where(np.arange(1000) == 5, np.nan, y))
    np.savez("target", X=target)
    dacli("run source.npz target.npz --method importance -p model=linear")
    weights = np.load(next(tmp_path.glob("dacli-work/runs/importance-*")))["weights"]
    assert np.flatnonzero(weights == 0).tolist() == [5]
    assert np.corrcoef(np.log(np.delete(weights, 5)), np.delete(x[:, 0], 5))[0, 1] > 0.98


def test_a_run_says_where_its_weights_are_approximate():
    random = np.random.default_rng(0)
    x, target = random.normal(size=(2, 100, 1)) + np.array([0, 1])[:, None, None]

    y = (x[:, 0] > 0).astype(int)

    def notes(width, landmarks):
        task = x.repeat(width, 1), y, target.repeat(width, 1)
        method = METHODS["kmm"](landmarks=landmarks)
        return " ".join(solved(*task, method, CLASSIFIERS["logistic"]()).notes)

    assert "-p landmarks=200 makes it exact" in notes(1, 199)
    assert "1,024 random sums of the 1,025 features" in notes(1025, 200)
    assert not re.search("landmarks|sums", notes(1024, 200))
