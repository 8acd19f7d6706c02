from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.optimize import minimize
from scipy.special import softmax

from dacli.classifiers import CLASSIFIERS, Model
from dacli.core.errors import InputError, Note
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from dacli.methods.priors.estimators import bbse_shares, chance_of_difference, em_round, em_shares
from dacli.methods.priors.given import parse_shares
from dacli.methods.priors.reweighted import Reweighted
from tests.problems import labeled

EVEN = np.array([0.5, 0.5])


@dataclass(frozen=True, eq=False)
class Echo(Model):
    def probabilities(self, rows):
        return rows.dense()


def test_worked_example_of_known_shares():
    target = Rows.of(np.array([[0.6, 0.4]]))
    task = Task((labeled(np.eye(2), [0, 1]),), target, CLASSIFIERS["logistic"](), 0, Echo())
    adapted = METHODS["label-shift"](priors="0:0.2,1:0.8").adapt(task)
    assert_allclose(adapted.probabilities, [[3 / 11, 8 / 11]])


def test_worked_example_of_bbse():
    confusion = np.array([[0.45, 0.1], [0.05, 0.4]])
    assert_allclose(bbse_shares(confusion, np.array([0.34, 0.66]), 100), [0.2, 0.8])
    with pytest.warns(Note, match="1 of 2 labels a negative share"):
        assert_allclose(bbse_shares(confusion, np.array([0.1, 0.9]), 100), [0, 1])


@pytest.mark.parametrize("confusion", [[[0.5, 0.5], [0, 0]], [[0.26, 0.24], [0.24, 0.26]]])
def test_bbse_refuses_a_classifier_that_knows_nothing(confusion):
    with pytest.raises(InputError, match="singular"):
        bbse_shares(np.array(confusion), EVEN, 100)


def test_worked_example_of_em():
    probabilities = np.array([[0.8, 0.2]] * 3 + [[0.2, 0.8]] * 2)
    assert_allclose(em_round(probabilities / EVEN, EVEN), [0.56, 0.44])
    assert_allclose(em_shares(probabilities, EVEN), [2 / 3, 1 / 3], atol=1e-6)


def test_em_says_when_it_has_not_settled():
    with pytest.warns(Note, match="1,000 rounds"):
        em_shares(np.array([[0.5001, 0.4999]]), EVEN)


@given(st.integers(0, 1000))
def test_em_finds_the_most_likely_shares(seed):
    rng = np.random.default_rng(seed)
    source, probabilities = rng.dirichlet([9] * 3), rng.dirichlet([0.3] * 3, 50)
    best = minimize(lambda z: -np.log(probabilities / source @ softmax(z)).sum(), np.zeros(3))
    assert_allclose(em_shares(probabilities, source), softmax(best.x), atol=1e-3)


def test_calibration_undoes_a_temperature_and_biases():
    rng = np.random.default_rng(0)
    scores = rng.normal(0, 1.2, (20_000, 3))
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    distorted = softmax(2.5 * scores + [1, 0, -2], axis=1)
    model = Reweighted.calibrated(Echo(), distorted, y)
    assert_allclose(model.adjust(distorted), softmax(scores, axis=1), atol=0.02)


def test_the_p_value_is_that_of_the_chi_square_test_for_hard_labels():
    counts = np.array([[300, 200, 100], [160, 150, 90]])
    source, target = (np.eye(3).repeat(row, axis=0) for row in counts)
    expected = stats.chi2_contingency(counts).pvalue
    assert chance_of_difference(source, target) == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(
    "text",
    ["-1:0.25,1:.75", "+1: 75%, -1: 25%", "1.0=75,-1=25", "-1:0.25,1:0.75,", "-1:2.5E-1,1:0.75"],
)
def test_shares_as_people_type_them(text):
    assert_allclose(parse_shares(text, ("-1", "1")), [0.25, 0.75])


def test_labels_with_colons_and_commas():
    assert_allclose(parse_shares("a, b:0.4,12:30:0.6", ("12:30", "a, b")), [0.6, 0.4])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.5,0.5", "LABEL:SHARE"),
        ("top:-0.5,side:1.5", "negative"),
        ("top:0,5,side:0,5", "unknown label|LABEL:SHARE"),
        ("top:0.5,sid:0.5", "did you mean 'side'"),
        ("top:1", "a share for 'side'"),
        ("top:0.5,Top:0.5", "twice"),
        ("top:0.5,side:0.7", "add up to 1.2"),
    ],
)
def test_wrong_shares_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse_shares(text, ("side", "top"))
