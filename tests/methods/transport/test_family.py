"""What `ot-map`, `ot-class`, `ot-unbalanced` and `jdot` all do."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from dacli.classifiers import CLASSIFIERS
from dacli.core.errors import SolverError
from dacli.methods import METHODS
from tests.problems import blobs, solved
from tests.shifts import accuracy

pytestmark = pytest.mark.parametrize("name", ["ot-map", "ot-class", "ot-unbalanced", "jdot"])
(X, Y), (TARGET, _) = blobs(0, spread=2), blobs(1, 70, shift=2, spread=2)


def adapted(name, factor=1.0, **parameters):
    method = METHODS[name](**parameters)
    return solved(factor * X, Y, factor * TARGET, method, CLASSIFIERS["lda"]()).adapted


@pytest.mark.parametrize("shift", [8, 300])
def test_defaults_undo_a_translation_of_any_length(name, shift):
    task = *blobs(0, 300), *blobs(1, 300, shift=shift * np.array([1, -1, 0, 0]))
    assert accuracy(task) < 70 < 90 < accuracy(task, name)


def test_the_chosen_values_repeat_the_run(name):
    first = adapted(name)
    assert first.chosen["reg"] > 0
    assert_allclose(adapted(name, **first.chosen).probabilities, first.probabilities, atol=1e-12)


@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_the_scale_of_the_features_changes_only_the_distance(name, factor):
    plain, scaled = adapted(name, tol=1e-8), adapted(name, factor, tol=1e-8)
    assert_allclose(scaled.probabilities, plain.probabilities, atol=1e-5)
    assert scaled.details["distance"] / factor == pytest.approx(plain.details["distance"])


def test_the_tolerance_is_met_or_refused(name):
    assert adapted(name, tol=1e-10).details["marginal_error"] <= 1e-10
    with pytest.raises(SolverError, match="raise tol"):
        adapted(name, tol=1e-30)


def test_the_figure_shows_the_domains_closer_together(name, dacli, tables):
    dacli("preprocess a.npz c.npz --source a --target c")
    dacli(f"adapt --method {name} --plot moved.png")
    result = adapted(name)
    source, target = (
        (rows.dense() for rows in result.aligned) if result.aligned else (X, result.carry(X))
    )
    gaps = [np.linalg.norm(a.mean(0) - b.mean(0)) for a, b in [(source, target), (X, TARGET)]]
    assert gaps[0] < gaps[1] / 2
