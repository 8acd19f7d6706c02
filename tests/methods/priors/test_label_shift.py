import numpy as np
import pytest
from numpy.testing import assert_allclose

from dacli.classifiers import CLASSIFIERS
from dacli.methods import METHODS
from tests.problems import solved
from tests.shifts import accuracy, class_shares, recovered_share

SHARES = [0.1, 0.2, 0.7]
KNOWN = "0:0.1,1:0.2,2:0.7"
SHIFTED = class_shares(0, [0.4, 0.4, 0.2], SHARES, separation=2.5)


def run(task, classifier="logistic", **parameters):
    return solved(*task[:3], METHODS["label-shift"](**parameters), CLASSIFIERS[classifier]())


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("estimator", ["em", "bbse"])
def test_estimates_are_within_four_points(seed, estimator):
    task = class_shares(seed, [0.4, 0.4, 0.2], SHARES, separation=2.5)
    solution = run(task, estimator=estimator)
    assert_allclose(list(solution.adapted.details["target_priors"].values()), SHARES, atol=0.04)
    assert not solution.notes


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("label-shift", {}),
        ("label-shift", {"estimator": "bbse"}),
        ("label-shift", {"priors": KNOWN}),
        ("ot", {"priors": KNOWN}),
        ("ot", {"priors": "em"}),
    ],
)
def test_most_of_the_gap_is_recovered(method, parameters):
    assert recovered_share(SHIFTED, method, **parameters) >= 0.8


@pytest.mark.parametrize("classifier", ["knn", "svm"])
def test_classifiers_without_real_probabilities_are_trained_again(classifier):
    task = class_shares(0, [0.95, 0.05], [0.5, 0.5], 1500)
    corrected = accuracy(task, "label-shift", classifier, priors="0:0.5,1:0.5")
    assert corrected > accuracy(task, classifier=classifier) + 5


def test_known_shares_suit_a_classifier_that_never_learnt_the_sources():
    x, y, target, truth = class_shares(0, [0.9, 0.1], [0.9, 0.1])
    task = (x + 20, y, target + 20, truth)
    corrected = accuracy(task, "label-shift", "template", priors="0:0.9,1:0.1")
    assert corrected > accuracy(task, classifier="template") + 5


@pytest.mark.parametrize("count", [100, 300, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_no_harm_without_a_shift(seed, count):
    task = class_shares(seed, SHARES, SHARES, count, separation=1.5)
    assert accuracy(task, "label-shift") >= accuracy(task) - 2


def test_a_translation_is_not_taken_for_a_change_of_shares():
    x, y, target, truth = class_shares(0, [0.5, 0.5], [0.5, 0.5], 1000)
    task = (x, y, target + 0.6 * np.sign(x[y == 1].mean(axis=0) - x.mean(axis=0)) + 1, truth)
    assert "the source model is kept" in run(task).notes[0]
    assert accuracy(task, "label-shift") == accuracy(task)
    assert accuracy(task, "label-shift", significance=1) < accuracy(task) - 2


def test_the_shares_are_printed_side_by_side(dacli):
    dacli("data label-shift set")
    dacli("preprocess set")
    lines = dacli("adapt --method label-shift -p priors=apple:10,pear:20,plum:70").out.splitlines()
    assert [line.split() for line in lines[-3:]] == [
        ["apple", "60.0", "10.0"],
        ["pear", "30.0", "20.0"],
        ["plum", "10.0", "70.0"],
    ]
    details = dacli("adapt --method label-shift --format json").json["details"]
    assert details["target_priors"] == pytest.approx(
        {"apple": 0.1, "pear": 0.2, "plum": 0.7}, abs=0.04
    )
