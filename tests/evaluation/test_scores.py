import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, recall_score

from dacli.evaluation.scores import score, wilson_interval
from dacli.report.evaluation import label_table


def thesis_score(side_right, top_right):
    truth = np.repeat(["1", "-1"], [88, 72])
    predictions = np.repeat([1, 0, 0, 1], [side_right, 88 - side_right, top_right, 72 - top_right])
    return score(truth, predictions, ("-1", "1"))


@pytest.mark.parametrize(
    ("right", "per_label", "overall", "balanced"),
    [
        ((59, 46), [67.0, 63.9], 65.6, 65.5),
        ((79, 14), [89.8, 19.4], 58.1, 54.6),
        ((88, 0), [100, 0], 55.0, 50),
    ],
)
def test_the_thesis_tables(right, per_label, overall, balanced):
    result = thesis_score(*right)
    assert [round(row.accuracy, 1) for row in result.labels] == per_label
    assert (round(result.accuracy, 1), round(result.balanced_accuracy, 1)) == (overall, balanced)


def test_the_layout_that_scripts_read():
    assert label_table(thesis_score(59, 46)).text() == (
        "             Reality   Predicted accurately   Predicted wrongly   Accuracy (%)\n"
        "Label = 1         88                     59                  29           67.0\n"
        "Label = -1        72                     46                  26           63.9"
    )


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 10)), min_size=1))
def test_scores_equal_scikit_learns(pairs):
    truth, predictions = np.array(pairs).T
    result = score(truth.astype(str), predictions, list(map(str, range(11))))
    recalls = recall_score(truth, predictions, labels=np.unique(truth), average=None)
    assert [row.accuracy for row in result.labels] == pytest.approx(100 * recalls)
    assert result.accuracy == pytest.approx(100 * accuracy_score(truth, predictions))


def test_unknown_labels_are_wrong_and_unlabelled_rows_are_passed_over():
    result = score(np.array(["TOP", "", "new", "side"]), np.array([1, 1, 1, 1]), ("side", "top"))
    rows = [(row.label, row.reality, row.accurate) for row in result.labels]
    assert rows == [("new", 1, 0), ("side", 1, 0), ("top", 1, 1)]
    assert result.unknown == ("new",)


@pytest.mark.parametrize(("hits", "count"), [(0, 5), (105, 160), (7, 7)])
def test_wilson_interval_equals_scipys(hits, count):
    expected = binomtest(hits, count).proportion_ci(method="wilson")
    assert wilson_interval(hits, count) == pytest.approx(100 * np.array(expected))


@pytest.mark.parametrize(
    ("sizes", "recalls"),
    [((88, 72), (0.67, 0.64)), ((300, 12), (0.95, 0.5)), ((15,) * 6, (0.7,) * 6)],
)
def test_the_balanced_interval_covers(sizes, recalls):
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    covered = 0
    for _ in range(600):
        wrong = random.random(len(truth)) > np.array(recalls)[truth]
        result = score(truth.astype(str), (truth + wrong) % len(sizes), "012345"[: len(sizes)])
        low, high = result.balanced_interval
        covered += low <= 100 * np.mean(recalls) <= high
    assert 0.92 <= covered / 600 <= 0.98
