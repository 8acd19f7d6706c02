"""`auto` on drawn shifts whose right answer is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.classifiers import CLASSIFIERS
from dacli.methods import METHODS
from dacli.methods.auto import views
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve


def draw(seed, means, shares, count=600):
    random = np.random.default_rng(seed)
    y = random.choice(len(means), count, p=shares)
    return means[y] + random.normal(size=(count, means.shape[1])), y


def run(x, y, target, method="auto", classifier="logistic", **options):
    settings = ModelSettings(CLASSIFIERS[classifier](), ("safe-zscore",))
    return solve({"s": (x, y.astype("U1"))}, target, settings, METHODS[method](), **options)


def accuracy(solution, truth):
    return 100 * np.mean(solution.adapted.probabilities.argmax(axis=1) == truth)


def best_accuracy(x, y, means, shares):
    """That of the Bayes rule, which knows the means and the shares."""
    with np.errstate(divide="ignore"):
        scores = x @ means.T - np.square(means).sum(axis=1) / 2 + np.log(shares)
    return 100 * np.mean(scores.argmax(axis=1) == y)


TRIANGLE, EVEN, SKEWED = 2.2 * np.eye(3, 5), np.full(3, 1 / 3), [0.75, 0.2, 0.05]
X, Y = draw(0, TRIANGLE, EVEN)
WIDE = np.random.default_rng(0).normal(0, 0.45, (8, 100))


def test_without_a_shift_the_source_models_labels_are_kept():
    target, truth = draw(1, TRIANGLE, EVEN)
    kept, plain = run(X, Y, target), run(X, Y, target, "none")
    assert_array_equal(*(each.adapted.probabilities.argmax(axis=1) for each in (kept, plain)))
    details = kept.adapted.details
    assert details["chosen"] == "source model"
    low, high = details["estimated_interval"]
    assert high - 10 < low <= accuracy(kept, truth) <= high


def test_label_shift_alone_changes_only_the_shares():
    target, truth = draw(1, TRIANGLE, SKEWED)
    solution = run(X, Y, target)
    assert_allclose(list(solution.adapted.details["target_priors"].values()), SKEWED, atol=0.06)
    assert accuracy(solution, truth) > best_accuracy(target, truth, TRIANGLE, SKEWED) - 2


@pytest.mark.parametrize(("shares", "scale"), [(EVEN, 1), (EVEN, [3, 0.4, 1, 2, 1]), (SKEWED, 1)])
def test_new_offsets_and_units_are_undone(shares, scale):
    target, truth = draw(1, TRIANGLE, shares)
    measured = target * scale + [-3, 4, 0, 5, 1]
    best = best_accuracy(target, truth, TRIANGLE, shares)
    assert accuracy(run(X, Y, measured, "none"), truth) < best - 20
    assert accuracy(run(X, Y, measured), truth) > best - 3


def test_a_target_inside_the_source_is_not_moved():
    random = np.random.default_rng(0)
    x, target = random.normal(size=(2, 1000, 2))
    target = target * [0.5, 1] + [1, 0]
    y, truth = ((each[:, 1] > each[:, 0] ** 2 - 1).astype(int) for each in (x, target))
    assert accuracy(run(x, y, target), truth) > 92


def test_an_offset_in_a_few_columns_among_many_levels_is_not_taken_for_new_shares():
    def table(seed):
        x, y = draw(seed, np.array([[0.0] * 4, [0.8] * 4]), [0.5, 0.5], 800)
        return np.column_stack(
            [x, np.eye(80)[np.random.default_rng(seed).integers(80, size=800)]]
        ), y

    (x, y), (target, truth) = table(0), table(1)
    target[:, :4] += [1, 0, 2, -1]
    assert accuracy(run(x, y, target), truth) > 68


def test_codes_for_missing_values_do_not_set_the_scale():
    target, truth = draw(1, TRIANGLE, EVEN)
    random = np.random.default_rng(0)
    x, measured = (np.where(random.random(e.shape) < 0.01, -9999, e) for e in (X, target + 3))
    assert accuracy(run(x, Y, measured), truth) > best_accuracy(target, truth, TRIANGLE, EVEN) - 5


@pytest.mark.parametrize("present", [8, 4, 1])
def test_many_columns_whose_classes_move_each_in_their_own_way(present):
    random = np.random.default_rng(1)
    moved = WIDE + random.normal(0, 0.45, WIDE.shape) + random.normal(0, 0.3, 100)
    target, truth = draw(1, moved, (np.arange(8) < present) / present, 400)
    assert accuracy(run(*draw(0, WIDE, np.full(8, 1 / 8), 400), target), truth) > 90


@pytest.mark.parametrize("means", [TRIANGLE, WIDE])
def test_rows_beyond_the_sample_are_labelled_as_well_and_can_be_drawn(means, monkeypatch):
    monkeypatch.setattr(views, "_SAMPLED", (300, 300))
    shares = np.full(len(means), 1 / len(means))
    target, truth = draw(1, means, shares, 1500)
    solution = run(*draw(0, means, shares, 900), 1.5 * target + 2, with_view=True)
    assert accuracy(solution, truth) > best_accuracy(target, truth, means, shares) - 4
    assert list(map(len, solution.adapted.aligned)) == [900, 1500]
    assert solution.view.own_space


def test_a_source_model_that_sees_more_than_the_members_is_relied_on():
    # Among 40 columns, neither a line nor neighbours find the two whose product decides.
    x, target = np.random.default_rng(0).normal(size=(2, 600, 40))
    y, truth = ((each[:, 0] * each[:, 1] > 0).astype(int) for each in (x, target))
    solution = run(x, y, target + 1, classifier="boosting")
    assert solution.adapted.details["chosen"].startswith("moved source model")
    assert accuracy(solution, truth) > 80


def test_a_few_shifted_rows_are_not_centred():
    target, truth = draw(1, TRIANGLE, [1, 0, 0], 6)
    solution = run(X, Y, target + np.array([3, 0, 0, 9, 9]))
    assert "too few rows" in solution.adapted.details["because"]
    assert accuracy(solution, truth) == 100


def test_an_offset_that_sends_every_row_to_one_class_is_not_taken_for_one_class():
    shares = np.full(8, 1 / 8)
    target, truth = draw(1, WIDE, shares, 400)
    task = *draw(0, WIDE, shares, 400), target + 4 * WIDE[0]
    assert accuracy(run(*task, "none"), truth) < 30
    assert accuracy(run(*task), truth) > 95


def test_rows_that_differ_only_in_length():
    y, lengths = np.arange(4) % 2, np.random.default_rng(0).uniform(1, 2, (34, 1))
    x = lengths * np.ones(200)
    assert np.isfinite(run(x[:4], y, 5 * x[4:]).adapted.probabilities).all()
