import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.classifiers.logistic import Logistic
from dacli.core.errors import InputError
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.lbp import LocalPatterns
from dacli.methods import Task
from dacli.methods.causal.cip import ConditionalInvariance as CIP
from dacli.methods.causal.cirm import ResidualMatching as CIRM
from dacli.methods.causal.dip import DomainInvariantProjection as DIP
from dacli.methods.none import NoAdaptation
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from tests.problems import predicted

WIDTH, SHIFTED = 20, 4
EVERY = [CIP(), DIP(), CIRM(), DIP(sources="weighted"), CIRM(sources="weighted")]
LEAST_SQUARES = CIP(penalty=0)


def name(method):
    return f"{method.name}-{getattr(method, 'sources', 'pooled')}"


class World:
    """The class causes the features; domains shift the first few and change the class shares."""

    def __init__(self, seed, classes, width=WIDTH):
        self.random = np.random.default_rng(seed)
        self.means = self.random.normal(0, 0.55, (classes, width))

    def domain(self, shift=0.0, shares=None, count=1000):
        y = self.random.choice(len(self.means), count, p=shares)
        x = self.means[y] + self.random.normal(size=(count, self.means.shape[1]))
        x[:, :SHIFTED] += shift
        return x, y.astype(str)

    def harmful_shift(self):
        """One that makes the first class look like the second."""
        apart = (self.means[1] - self.means[0])[:SHIFTED]
        return 20 * apart / np.linalg.norm(apart)


def run(method, sources, x, steps=("safe-zscore",)):
    named = {str(number): source for number, source in enumerate(sources)}
    return solve(named, x, ModelSettings(Logistic(), steps), method)


def accuracy(method, sources, target, **options):
    return 100 * np.mean(predicted(run(method, sources, target[0], **options)) == target[1])


def gap_figures(method, classes, seed):
    """Return the accuracy of least squares on the sources, of the method, and of an oracle."""
    # The oracle may use the shifted features and no method can, so they are only a tenth of all.
    world = World(seed, classes, 10 * SHIFTED)
    if isinstance(method, DIP):
        sources, shares = [world.domain(), world.domain()], None
    else:
        # These learn from the sources which features can shift, and bear other class shares.
        shifts = 4 * np.vstack([np.eye(SHIFTED), -np.eye(SHIFTED)])
        sources = [world.domain(shift, count=500) for shift in shifts]
        shares = np.linspace(1.4, 0.6, classes) / classes
    target, labelled = (world.domain(world.harmful_shift(), shares, 2000) for _ in range(2))
    runs = (LEAST_SQUARES, sources), (method, sources), (LEAST_SQUARES, [labelled])
    # Unscaled, since safe-zscore would itself damp the shifted features.
    return [accuracy(*each, target, steps=()) for each in runs]


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("method", EVERY, ids=name)
def test_most_of_the_gap_is_recovered_under_the_assumed_shift(method, classes):
    figures = [gap_figures(method, classes, seed) for seed in range(4)]
    source_only, adapted, oracle = np.mean(figures, axis=0)
    assert oracle - source_only > 10
    assert adapted - source_only >= 0.8 * (oracle - source_only)


@pytest.mark.parametrize(
    ("classes", "width", "shares"),
    [(2, 20, None), (2, 10, [0.9, 0.1]), (5, 20, None), (5, 4, None)],
    ids=["two", "rare class", "five", "classes between others"],
)
@pytest.mark.parametrize("method", EVERY, ids=name)
def test_no_shift_costs_at_most_two_points(method, classes, width, shares):
    for seed in range(2):
        world = World(seed, classes, width)
        *sources, target = (world.domain(0, shares, count) for count in (1000, 1000, 1000, 4000))
        best = max(accuracy(each, sources, target) for each in (LEAST_SQUARES, NoAdaptation()))
        assert accuracy(method, sources, target) >= best - 2


@pytest.mark.parametrize("method", EVERY, ids=name)
def test_a_tiny_source_does_no_harm(method):
    world = World(0, 3)
    large, tiny, target = (world.domain(count=count) for count in (1500, 12, 3000))
    assert accuracy(method, [large, tiny], target) >= accuracy(method, [large], target) - 2


@pytest.mark.parametrize("kind", [CIP, CIRM])
def test_more_samples_hold_against_a_target_far_beyond_the_sources(kind):
    world = World(0, 2)
    sources = [world.domain(world.random.normal(0, 0.7, SHIFTED), count=2000) for _ in range(6)]
    target = world.domain(world.harmful_shift())
    assert accuracy(kind(), sources, target) > accuracy(kind(penalty=10), sources, target) + 10


def test_cirm_survives_the_label_shift_that_ruins_dip():
    world = World(0, 2)
    sources = [world.domain(world.random.normal(size=SHIFTED)) for _ in range(5)]
    target = world.domain(1.0, [0.9, 0.1])
    assert accuracy(CIRM(), sources, target) > 90 > 75 > accuracy(DIP(), sources, target)


def test_a_constraint_that_takes_most_of_the_signal_is_reported():
    world = World(0, 2)
    source, (target, _) = world.domain(), world.domain(0, [0.9, 0.1])
    solution = run(DIP(), [source], target)
    assert solution.adapted.details["signal_kept"] < 0.3
    assert "the constraint leaves" in solution.notes[0]


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("kind", [CIP, CIRM])
def test_with_one_source_it_is_least_squares_and_says_so(kind, classes):
    world = World(0, classes)
    (x, y), (target, _) = world.domain(), world.domain(2.0)
    solution = run(kind(ridge=0, decision="largest"), [(x, y)], target, steps=())
    responses = np.where(y[:, None] == solution.classes, 1, -1)
    beta = np.linalg.lstsq(np.column_stack([x, np.ones(len(x))]), responses)[0]
    scores = target @ beta[:-1] + beta[-1]
    found = solution.adapted.aligned[1].dense()
    assert_allclose(np.sort(found, axis=0), np.sort(scores, axis=0), atol=1e-9)
    assert_array_equal(solution.adapted.probabilities.argmax(axis=1), scores.argmax(axis=1))
    assert "equals least squares" in solution.notes[0]


def test_the_default_decision_is_discriminant_analysis():
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    world = World(0, 4)
    source, (target, _) = world.domain(0, [0.1, 0.2, 0.3, 0.4], 4000), world.domain()
    expected = LinearDiscriminantAnalysis().fit(*source).predict_proba(target)
    found = run(CIP(ridge=0), [source], target).adapted.probabilities
    # They differ by the calibration, which has little to do here.
    assert np.abs(found - expected).mean() < 0.005


@pytest.mark.parametrize(("width", "count"), [(20, 1000), (1000, 100)])
@pytest.mark.parametrize("method", EVERY[:3], ids=name)
def test_confidence_is_about_as_high_as_accuracy(method, width, count):
    world = World(0, 3, width)
    world.means *= (8 / width) ** 0.4
    *sources, (x, y) = (world.domain(count=size) for size in (count, count, 2000))
    solution = run(method, sources, x)
    right = np.mean(predicted(solution) == y)
    assert right < 0.95
    assert solution.adapted.probabilities.max(axis=1).mean() == pytest.approx(right, abs=0.07)


def test_the_feature_map_is_where_the_domains_match():
    world = World(0, 3)
    source, (target, _) = world.domain(), world.domain(world.harmful_shift())

    def gap(method):
        first, second = run(method, [source], target, steps=()).adapted.aligned
        return np.abs(first.dense().mean(0) - second.dense().mean(0)).max()

    assert gap(DIP()) < 0.01 < 1 < gap(LEAST_SQUARES)


@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize("method", EVERY, ids=name)
def test_the_unit_changes_only_the_chosen_ridge(method, unit):
    world = World(0, 3)
    *sources, (target, _) = (world.domain(shift, count=200) for shift in (0, 1, 2))
    usual = run(method, sources, target, steps=()).adapted
    scaled = run(method, [(x * unit, y) for x, y in sources], target * unit, steps=()).adapted
    assert scaled.chosen["ridge"] == pytest.approx(usual.chosen["ridge"] * unit**2, abs=0, rel=1e-6)
    assert_allclose(scaled.probabilities, usual.probabilities, atol=1e-5)
    again = run(replace(method, **usual.chosen), sources, target, steps=()).adapted
    assert_allclose(again.probabilities, usual.probabilities)


@pytest.mark.parametrize("method", EVERY, ids=name)
def test_the_dual_gives_what_the_primal_gives(method):
    world = World(0, 3)
    *sources, (target, _) = (world.domain(shift, count=60) for shift in (0, 1, 2))
    rotation = np.linalg.qr(world.random.normal(size=(400, WIDTH)))[0].T
    primal = run(method, sources, target, steps=())
    dual = run(method, [(x @ rotation, y) for x, y in sources], target @ rotation, steps=())
    assert_allclose(dual.adapted.probabilities, primal.adapted.probabilities, atol=1e-5)


@pytest.mark.parametrize("method", EVERY[:3], ids=name)
def test_lbp_features_need_little_more_memory_than_their_own(method):
    random = np.random.default_rng(0)

    def pictures(count=16):
        y = np.arange(count) % 2
        grey = random.integers(0, 100, (count, 84, 128), np.uint8)
        grey[y == 1, :40, ::2] += 100
        return grey, y.astype(str)

    target, truth = pictures()
    sources, settings = {"a": pictures(), "b": pictures()}, ModelSettings(Logistic(), ())
    tracemalloc.start()
    solution = solve(sources, target, settings, method, LocalPatterns().rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert solution.adapted.model.weights.shape == (82_656, 2)
    assert_array_equal(predicted(solution), truth)
    assert peak < 150e6


@pytest.mark.parametrize("method", [*EVERY, DIP(sources="first")], ids=name)
@pytest.mark.parametrize("last", [[0, 0.5, 0.5], None], ids=["none has all", "one has all"])
def test_sources_that_lack_a_class(method, last):
    world = World(0, 3)
    sources = [world.domain(0, shares) for shares in ([0.5, 0.5, 0], [0.5, 0, 0.5], last)]
    target = world.domain()
    assert accuracy(method, sources, target) > accuracy(NoAdaptation(), sources, target) - 3
    notes = run(method, sources, target[0]).notes
    assert any("lack a class" in note for note in notes) == (name(method)[-6:] != "pooled")


def test_weights_go_to_the_source_that_is_cheapest_to_match():
    world = World(0, 2)
    world.means[:, SHIFTED:] = 0
    shift = world.harmful_shift()
    far, near, (target, _) = world.domain(), world.domain(shift), world.domain(shift)
    weighted = run(DIP(sources="weighted"), [far, near], target).adapted
    assert weighted.details["source_weights"]["source 2"] > 0.99
    first = run(DIP(sources="first"), [far, near], target).adapted
    assert first.details["source_weights"] == {"source 1": 1}


@pytest.mark.parametrize("width", [2, 300])
def test_features_that_say_nothing_give_the_class_shares(width):
    source = np.ones((40, width)), np.repeat(["a", "b"], [30, 10])
    solution = run(CIRM(), [source, source], np.ones((3, width)))
    assert_allclose(solution.adapted.probabilities, [[0.75, 0.25]] * 3)
    assert "as DIP does" in solution.notes[0]


@pytest.mark.parametrize("width", [2, 300])
def test_a_singular_system_without_a_ridge_is_refused(width):
    with pytest.raises(InputError, match=r"singular system.*ridge"):
        run(DIP(ridge=0), [(np.ones((4, width)), np.array(list("abab")))], np.ones((3, width)))


def test_a_task_that_cannot_fit_is_refused_before_any_feature_is_computed():
    rows = Rows(lambda _: pytest.fail("computed"), 1_000_000, (82_656,), np.float32)
    source = Labeled(rows, np.arange(len(rows)) % 2, ("a", "b"))
    with pytest.raises(InputError, match="use fewer source samples"):
        DIP(columns=82_656).adapt(Task((source,), rows, Logistic(), seed=0))


def test_many_wide_samples_are_solved_on_sums_of_their_features():
    world = World(0, classes=3, width=600)
    source, (x, truth) = world.domain(count=400), world.domain(shift=3.0, count=300)
    summed, exact = (run(DIP(columns=columns), [source], x, steps=()) for columns in (200, 400))
    assert "-p columns=400 is exact" in summed.notes[0]
    assert not exact.notes
    assert np.mean(predicted(summed) == truth) > 0.97
    assert_allclose(summed.adapted.model.probabilities(Rows.of(x)), summed.adapted.probabilities)


@pytest.mark.parametrize(
    ("inputs", "merged", "target"),
    [
        ("office_caltech_surf", "", "webcam_SURF_L10"),
        ("heart_disease --label last", "2=1 3=1 4=1", "processed.cleveland"),
        ("wine_quality --label quality", "3=5 4=5 7=6 8=6 9=6", "winequality-red"),
        ("gas_drift", "", "batch2"),
    ],
)
def test_on_real_data_defaults_beat_the_commonest_label(dacli, real_data, inputs, merged, target):
    relabel = [f"--relabel={pair}" for pair in merged.split()]
    dacli(f"preprocess {real_data}/{inputs} --target {target}", *relabel)
    for method in ("cip", "dip", "cirm"):
        dacli(f"adapt --method {method}")
    for found in dacli("evaluate --format json").json["runs"]:
        counts = [label["reality"] for label in found["labels"]]
        assert found["accuracy"] > 100 * max(counts) / sum(counts)
