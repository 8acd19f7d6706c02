import numpy as np
import pytest

from tests.methods.alignment.draws import correlated, drawn, gaussians, moons, ring, run
from tests.shifts import accuracy

SHIFTS = {
    "moons by 20": (moons, 300, {}, {"degrees": 20}),
    "moons by 40": (moons, 1000, {}, {"degrees": 40}),
    "noisy moons by -40": (moons, 3000, {"noise": 0.2}, {"degrees": -40}),
    "three classes turned": (ring, 600, {}, {"degrees": 35}),
    "along": (gaussians, 300, {"width": 2}, {"shift": [1.5]}),
    "far along": (gaussians, 1000, {"width": 10}, {"shift": [30]}),
    "along and across": (gaussians, 3000, {"width": 50}, {"shift": [2, 4]}),
    "rescaled": (gaussians, 600, {"width": 10, "shift": [2]}, {"scale": np.geomspace(4, 0.2, 10)}),
    "spurious": (gaussians, 1500, {"width": 10, "means": [1, 2]}, {"means": [1], "shift": [0, 3]}),
    "spurious, not moved": (gaussians, 1000, {"width": 5, "means": [1.3, 2]}, {"means": [1.3]}),
    "spurious, many samples": (
        gaussians,
        20_000,
        {"width": 20, "means": [1.5, 2]},
        {"means": [1.5], "shift": [0, 3]},
    ),
    "spurious, reversed": (
        gaussians,
        1000,
        {"width": 5, "means": [1.5, 1.5]},
        {"means": [1.5, -1.5], "shift": [0, 4]},
    ),
}
NO_SHIFT = {
    "small": (gaussians, 60, {"width": 5, "means": [1]}),
    "noisy": (gaussians, 300, {"width": 50, "means": [0.7]}),
    "wide": (gaussians, 300, {"width": 1000, "means": [0.4] * 20}),
    "correlated": (correlated, 1000, {"width": 300}),
    "uneven": (gaussians, 300, {"width": 10, "means": [1], "share": 0.1}),
    "many classes": (ring, 1000, {"classes": 12}),
    "noisy moons": (moons, 300, {"noise": 0.3}),
}


@pytest.mark.parametrize("name", SHIFTS)
def test_most_of_the_gap_is_recovered(name):
    draw, count, source, change = SHIFTS[name]
    task = drawn(draw, count, target=change, **source)
    labelled_target = draw(np.random.default_rng(1), count, **source | change)
    adapted, solution = run(task)
    unaligned = {"strength": 0, "activation": solution.adapted.chosen["activation"]}
    plain, oracle = run(task, **unaligned)[0], run((*labelled_target, *task[2:]), **unaligned)[0]
    assert oracle - plain > 3
    assert adapted - plain >= 0.8 * (oracle - plain)
    assert not solution.notes


@pytest.mark.parametrize("name", NO_SHIFT)
def test_without_a_shift_nothing_is_lost(name):
    draw, count, settings = NO_SHIFT[name]
    tasks = [drawn(draw, count, seed, **settings) for seed in range(2)]
    adapted = np.mean([run(task)[0] for task in tasks])
    assert adapted >= np.mean([run(task, strength=0)[0] for task in tasks]) - 2
    assert adapted >= np.mean([accuracy(task) for task in tasks]) - 2


@pytest.mark.parametrize("name", ["moons by 40", "spurious"])
def test_the_seed_hardly_matters(name):
    draw, count, source, change = SHIFTS[name]
    task = drawn(draw, count, target=change, **source)
    assert np.ptp([run(task, seed)[0] for seed in range(5)]) <= 1.5


def test_one_shared_feature_map_aligns_the_moons_too():
    task = drawn(moons, 1000, target={"degrees": 30})
    assert run(task, route="shared")[0] > run(task, route="none")[0] + 8


def test_a_move_that_the_source_model_hardly_shows_is_undone_too():
    task = drawn(gaussians, 300, width=20, target={"shift": [0, 3]})
    adapted = run(task)[1].adapted
    assert adapted.details["discriminator_accuracy_before"] < 56
    assert adapted.chosen["route"] == "moved"


def test_other_class_shares_are_left_alone():
    task = drawn(gaussians, 1000, width=5, target={"share": 0.85})
    adapted, solution = run(task)
    assert adapted >= accuracy(task) - 1 > run(task, route="moved")[0]
    assert any("--method label-shift" in note for note in solution.notes)


@pytest.mark.parametrize("scale", [[1e-30, 1e-30], [1e12, 1e-6]])
def test_the_scale_of_the_features_has_no_say(scale):
    x, y, target, truth = drawn(moons, 500, target={"degrees": 30})
    assert run(((x + 1000) * scale, y, (target + 1000) * scale, truth), normalize="none")[0] > 98


@pytest.mark.parametrize("domain", [0, 2])
def test_one_wild_value_does_no_harm(domain):
    task = drawn(gaussians, 600, width=4, target={"shift": [2]})
    task[domain][0, 0] = 1e9
    assert run(task, normalize="none")[0] > 90
