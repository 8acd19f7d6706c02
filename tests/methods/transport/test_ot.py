from dataclasses import dataclass

import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from dacli.classifiers import CLASSIFIERS, Model
from dacli.core.errors import InputError
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from tests.problems import blobs, labeled, predicted, solved

LOGISTIC = CLASSIFIERS["logistic"]()
Transport = METHODS["ot"]


@dataclass(frozen=True, eq=False)
class LectureModel(Model):
    def probabilities(self, rows):
        positive = 0.1 + 0.4 * rows.dense()
        return np.hstack([1 - positive, positive])


@pytest.mark.parametrize(
    ("eps", "expected"),
    [(0, [0.1, 0.5, 0.9]), (4, [0.3152, 0.5, 0.6848])],
    ids=["exact", "entropic"],
)
def test_worked_example(eps, expected):
    target = Rows.of(np.array([[3.0], [4], [5]]))
    task = Task((labeled([[0], [2]], [0, 1]),), target, LOGISTIC, 0, LectureModel())
    mean_cost = (9 + 16 + 25 + 1 + 4 + 9) / 6
    adapted = Transport(reg=eps / mean_cost, tol=1e-8).adapt(task)
    assert_allclose(adapted.probabilities[:, 1], expected, atol=5e-5)
    if eps == 0:
        assert adapted.details["distance"] == pytest.approx(np.sqrt(28 / 3))


@pytest.mark.parametrize("reg", [0, 0.05])
def test_carried_labels_equal_pots(reg):
    (x, y), (target, _) = blobs(0), blobs(1, count=70, shift=2)
    cost, weights = ot.dist(x, target), (ot.unif(90), ot.unif(70))
    plan = ot.sinkhorn(*weights, cost, reg * cost.mean()) if reg else ot.emd(*weights, cost)
    adapted = solved(
        x, y, target, Transport(reg=reg, tol=1e-9, propagate="labels"), LOGISTIC
    ).adapted
    assert_allclose(adapted.probabilities, 70 * plan.T @ np.eye(3)[y], atol=1e-6)
    assert adapted.details["distance"] == pytest.approx(np.sqrt((plan * cost).sum()))


@pytest.mark.parametrize("shift", [8, 300])
def test_defaults_undo_a_translation_of_any_length(shift):
    (x, y), (target, truth) = blobs(0, 300), blobs(1, 300, shift=shift * np.array([1, -1, 0, 0]))
    before, after = (
        np.mean(
            predicted(solved(x, y, target, method, LOGISTIC, "safe-zscore")) == truth.astype(str)
        )
        for method in (METHODS["none"](), Transport())
    )
    assert before < 0.7 < 0.9 < after


def test_the_reported_reg_repeats_the_run():
    (x, y), (target, _) = blobs(0), blobs(1, shift=2)
    first = solved(x, y, target, Transport(), LOGISTIC).adapted
    again = solved(x, y, target, Transport(**first.chosen), LOGISTIC).adapted
    assert first.chosen["reg"] > 0
    assert_allclose(again.probabilities, first.probabilities, atol=1e-12)


def test_a_reg_that_rounding_would_lose_is_a_wrong_call_with_advice():
    (x, y), (target, _) = blobs(0), blobs(1)
    with pytest.raises(InputError, match=r"use reg=0 .* or at least 1e-1\d$"):
        solved(x, y, target, Transport(reg=1e-300), LOGISTIC)
