import numpy as np
import pytest
from numpy.testing import assert_array_equal

from dacli.methods.auto.estimate import Signs, estimate_accuracy, margin, with_confidence
from tests.problems import blobs

RANDOM = np.random.default_rng(0)
PROBABILITIES = RANDOM.dirichlet([0.4] * 4, 5000)


@pytest.mark.parametrize("wanted", [0.3, 0.6, 0.95])
def test_probabilities_come_to_expect_the_estimate_and_keep_their_labels(wanted):
    changed = with_confidence(PROBABILITIES, wanted)
    assert changed.max(axis=1).mean() == pytest.approx(wanted, abs=0.01)
    assert_array_equal(changed.argmax(axis=1), PROBABILITIES.argmax(axis=1))


def test_true_probabilities_give_the_accuracy_of_any_run():
    truth = (PROBABILITIES.cumsum(axis=1) < RANDOM.random((5000, 1))).sum(axis=1)
    own = 100 * PROBABILITIES.max(axis=1).mean()
    details = {"estimated_accuracy": own, "estimated_interval": [own - 2, own + 2]}
    widths = []
    for run in (PROBABILITIES.argmax(axis=1), np.zeros(5000, int), PROBABILITIES.argmin(axis=1)):
        estimate = estimate_accuracy(run, PROBABILITIES, details)
        assert estimate.accuracy == pytest.approx(100 * np.mean(run == truth), abs=2)
        widths.append(estimate.high - estimate.accuracy)
    assert widths == sorted(widths)


@pytest.mark.parametrize(("accuracy", "count"), [(0.7, 400), (0.95, 60)])
def test_the_margin_covers_the_sampling_of_both_domains(accuracy, count):
    source, target = RANDOM.binomial(count, accuracy, (2, 3000)) / count
    margins = [margin(each, (count, count), 0) for each in source]
    assert 0.88 < np.mean(np.abs(source - target) <= margins) < 0.98


def test_it_is_the_default_and_says_that_it_estimates(dacli):
    (x, y), (target, _) = blobs(0, 300), blobs(1, 300, shift=3)
    np.savez("source", X=x, y=y)
    np.savez("target", X=target)
    assert "an estimate" in dacli("run source.npz target.npz").out
    record = dacli("adapt --format json").json
    low, high = record["details"]["estimated_interval"]
    assert record["method"] == "auto"
    assert 50 < low < record["details"]["estimated_accuracy"] <= high <= 100


def test_the_interval_allows_that_the_sources_commonest_class_is_rare_in_the_target():
    uneven = Signs(0.85, 0.95, source_concentration=0.88, source_accuracy=0.93, classes=2)
    even = uneven._replace(source_concentration=0.5)
    assert uneven.estimate(300).low < 60 < 75 < even.estimate(300).low


def test_a_parameter_without_a_method_asks_for_one(dacli):
    assert "--method" in dacli("adapt -p reg=0", status=2).err
