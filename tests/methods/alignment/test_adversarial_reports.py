import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.classifiers import CLASSIFIERS
from dacli.core.labeled import Labeled
from dacli.core.parallel import use_jobs
from dacli.core.rows import Rows
from dacli.methods import Task
from dacli.methods.alignment.adversarial import Adversarial
from dacli.methods.alignment.dann import inputs
from tests.methods.alignment.draws import drawn, gaussians, moons, run
from tests.problems import labeled

LOGISTIC = CLASSIFIERS["logistic"]()
MOONS = drawn(moons, 600, target={"degrees": 30})
MOVED = drawn(gaussians, 600, width=3, target={"shift": [8]})


def task_of(x, y, target, _truth):
    return Task((labeled(x, y),), Rows.of(target), LOGISTIC, 0)


def test_the_details_and_curves_show_the_alignment():
    adapted = run(MOONS)[1].adapted
    details, curves = adapted.details, adapted.curves
    assert details["source_accuracy"] > 98
    assert details["discriminator_accuracy_before"] > 70
    assert details["discriminator_accuracy"] == pytest.approx(50, abs=5)
    assert details["domain_value"] == pytest.approx(-np.log(4), abs=0.06)
    assert curves["Source accuracy"][-1] == details["source_accuracy"]
    assert curves["Discriminator accuracy"][-1] == details["discriminator_accuracy"]
    assert curves["Discriminator accuracy"].max() > 65


def test_neither_accuracy_comes_from_rows_that_were_trained_on():
    # With more features than samples, training rows would be told apart without error.
    x, y, target, truth = drawn(gaussians, 400, width=1500, means=[0])
    details = run((x, y, target[:150], truth[:150]), route="moved")[1].adapted.details
    assert details["source_accuracy"] == pytest.approx(50, abs=8)
    assert details["discriminator_accuracy"] == pytest.approx(50, abs=8)


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"strength": 0}, "the domains are not aligned"),
        ({"route": "shared", "activation": "linear"}, "lowered the source accuracy"),
    ],
)
def test_a_failure_is_noted(parameters, words):
    assert any(words in note for note in run(MOVED, **parameters)[1].notes)


def test_too_few_samples_are_noted_and_still_labelled():
    x, y, target, truth = drawn(moons, 300)
    accuracy, solution = run((x, y, target[:7], truth[:7]), route="turned")
    assert accuracy == 100
    assert "nothing was aligned" in solution.notes[0]


def test_the_reported_choices_repeat_the_run():
    first = run(MOONS)[1].adapted
    assert first.chosen == {"route": "turned", "activation": "relu"}
    assert_array_equal(run(MOONS, **first.chosen)[1].adapted.probabilities, first.probabilities)


def test_the_model_labels_new_target_rows():
    model = Adversarial().adapt(task_of(*MOONS)).model
    rows, truth = moons(np.random.default_rng(7), 500, degrees=30)
    probabilities = model.probabilities(Rows.of(rows))
    assert np.mean(probabilities.argmax(axis=1) == truth) > 0.98
    assert_allclose(model.probabilities(Rows.of(rows[:1])), probabilities[:1], atol=1e-9)


def test_the_feature_map_brings_the_classes_of_both_domains_together():
    task, (_, y, _, truth) = task_of(*MOVED), MOVED
    source, target = (
        labeled(part.dense(), codes).class_means()
        for part, codes in zip(Adversarial().adapt(task).aligned, (y, truth), strict=True)
    )
    assert np.linalg.norm(source - target) < 0.15 * np.linalg.norm(source[0] - source[1])


@pytest.mark.parametrize("route", ["turned", "moved-shared"])
def test_threads_change_nothing_on_any_route(route):
    task = drawn(gaussians, 300, width=2100, means=[1] * 10, target={"shift": [1] * 10})
    results = []
    for jobs in (1, 3):
        with use_jobs(jobs):
            results.append(run(task, route=route, steps=20)[1].adapted.probabilities)
    assert_array_equal(*results)


def test_a_large_input_is_thinned_without_losing_a_class():
    x, y, target, truth = MOVED
    accuracy, solution = run((x, np.r_[2, y[1:]], target, truth), samples=200)
    assert accuracy > 90
    assert solution.adapted.probabilities.shape == (600, 3)
    assert "-p samples=600 takes all" in solution.notes[0]


def test_wide_rows_are_never_held_all_at_once(monkeypatch):
    monkeypatch.setattr(inputs, "_SAMPLE_VALUES", 1)
    monkeypatch.setattr(inputs, "_AXES_VALUES", 1)
    count, width = 3000, 20_000
    x, y, target, truth = drawn(gaussians, count, width=4, target={"shift": [2]})

    def lazy(narrow):
        narrow = narrow.astype(np.float32)
        return Rows(lambda index: narrow[index].repeat(width // 4, 1), count, (4, width // 4), "f4")

    task = Task((Labeled(lazy(x), y, ("0", "1")),), lazy(target), LOGISTIC, 0)
    tracemalloc.start()
    with use_jobs(1):
        adapted = Adversarial(activation="linear", route="moved", steps=100).adapt(task)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.mean(adapted.probabilities.argmax(axis=1) == truth) > 0.9
    assert peak < 0.6 * 4 * count * width


def test_it_needs_no_other_library():
    script = (
        "import sys; from tests.methods.alignment.draws import *; run(drawn(moons, 50), steps=10);"
        "sys.exit(bool({'sklearn', 'torch'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[3])
