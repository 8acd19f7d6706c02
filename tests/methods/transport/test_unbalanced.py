import numpy as np
import pytest

from dacli.classifiers import CLASSIFIERS
from dacli.methods import METHODS
from tests.problems import solved
from tests.shifts import accuracy, class_shares

MIXES = [[0.7, 0.1, 0.1, 0.1], [0.5, 0.5, 0, 0]]


def drawn(shares, shift):
    x, y, target, truth = class_shares(0, [0.25] * 4, shares, count=500, separation=5)
    away = x[y == 3].mean(axis=0) - x[y == 0].mean(axis=0)
    return x, y, target + shift * away / np.linalg.norm(away), truth


@pytest.mark.parametrize("shares", MIXES)
@pytest.mark.parametrize("shift", [0, 3, 10, 300])
def test_it_beats_ot_where_the_class_mix_differs(shares, shift):
    task = drawn(shares, shift)
    ours = accuracy(task, "ot-unbalanced")
    assert ours > 90
    assert ours > accuracy(task, "ot") + 25
    assert not shift or ours > accuracy(task) + 10


@pytest.mark.parametrize("shares", MIXES)
def test_it_reports_the_shares_and_the_translation(shares):
    x, y, target, _ = drawn(shares, 30)
    details = solved(
        x, y, target, METHODS["ot-unbalanced"](), CLASSIFIERS["logistic"]()
    ).adapted.details
    assert list(details["target_shares"].values()) == pytest.approx(shares, abs=0.08)
    assert details["translation_length"] == pytest.approx(30, abs=1)


@pytest.mark.parametrize(("shift", "expected"), [(0, "none"), (10, "free")])
def test_a_translation_is_taken_only_where_there_is_one(shift, expected):
    x, y, target, _ = drawn(MIXES[0], shift)
    method, classifier = METHODS["ot-unbalanced"](), CLASSIFIERS["logistic"]()
    assert solved(x, y, target, method, classifier).adapted.chosen["translation"] == expected


def test_the_discount_keeps_a_compact_class_from_taking_the_mass():
    rng, y = np.random.default_rng(0), np.arange(200) % 2

    def draw():
        return rng.normal(size=(200, 200)) * (1 + y[:, None]) + 0.6 * y[:, None], y

    task = *draw(), *draw()
    plain = accuracy(task, "ot-unbalanced", alpha=0, neighbours=0)
    assert accuracy(task, "ot-unbalanced", alpha=0) > plain + 15


@pytest.mark.parametrize(
    "task",
    [
        "heart_disease --label last --source processed.cleveland --target processed.switzerland "
        "--relabel 2=1 --relabel 3=1 --relabel 4=1",
        "gas_drift --source batch2 --target batch1",
    ],
    ids=["heart", "gas"],
)
def test_it_beats_ot_on_public_data_whose_class_mix_differs(dacli, real_data, task):
    balanced, relaxed = (
        dacli(f"run {real_data}/{task} --method {name} --format json").json["runs"][-1]["accuracy"]
        for name in ("ot", "ot-unbalanced")
    )
    assert relaxed > balanced + 10
