"""Ranks, landmarks, precision, memory and pictures."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

from dacli.classifiers import CLASSIFIERS
from dacli.core.errors import Note
from dacli.core.parallel import use_jobs
from dacli.core.rows import Rows
from dacli.methods import METHODS
from dacli.numerics import eigen, products
from dacli.numerics.discrepancy import a_distance
from tests.problems import blobs, predicted, solved

NAMES = ("coral", "ot-linear", "sa", "gfk", "tca", "jda", "meda")
LOGISTIC = CLASSIFIERS["logistic"]()


@pytest.mark.filterwarnings("ignore::dacli.core.errors.Note")
@pytest.mark.parametrize("count", [60, 5000])
@pytest.mark.parametrize("name", ["sa", "gfk", "tca", "jda", "meda"])
def test_a_dim_beyond_the_rank_is_lowered(draw, adapt, name, count):
    x, y, target = draw(5, (count, count))
    spread = np.random.default_rng(0).normal(size=(5, 64))
    few = {"landmarks": 120} if name == "meda" else {}
    assert adapt(name, x @ spread, y, target @ spread, dim=12, **few).chosen["dim"] == 5


@pytest.mark.parametrize("name", ["coral", "ot-linear", "sa", "tca", "jda", "meda"])
def test_a_shift_that_ruins_the_source_model_is_undone(name):
    (x, y), (target, truth) = blobs(0, 300, 60, spread=3), blobs(1, 300, 60, spread=3)
    # Mostly in a direction of its own, as TCA, JDA and MEDA assume.
    aside = np.random.default_rng(0).normal(0, 5, 60)
    target += aside + x[y == 1].mean(axis=0) - x[y == 0].mean(axis=0)
    plain, adapted = (
        np.mean(predicted(solved(x, y, target, METHODS[each](), LOGISTIC)) == truth.astype(str))
        for each in ("none", name)
    )
    assert plain < 0.8
    assert adapted > 0.9


@pytest.mark.parametrize(
    ("name", "parameters"), [("meda", {}), ("tca", {"kernel": "rbf", "dim": 5})]
)
def test_landmarks_are_announced_and_change_little(draw, adapt, name, parameters):
    x, y, target = draw(6, (400, 400))
    exact = adapt(name, x, y, target, **parameters)
    with pytest.warns(Note, match="300 of the 800 samples; -p landmarks=800"):
        rough = adapt(name, x, y, target, landmarks=300, **parameters)
    distances = [pdist(adapted.aligned[1].dense()) for adapted in (exact, rough)]
    assert 0 < np.linalg.norm(distances[0] - distances[1]) < 0.1 * np.linalg.norm(distances[0])


@pytest.mark.filterwarnings("ignore::dacli.core.errors.Note")
@pytest.mark.parametrize(("count", "width"), [(6000, 8), (20, 12_000)])
@pytest.mark.parametrize("name", NAMES)
def test_no_square_matrix_of_the_longer_side(name, count, width):
    (x, y), (target, _) = blobs(0, count, width), blobs(1, count, width)
    method = METHODS[name](**({"landmarks": 100} if name == "meda" else {}))
    tracemalloc.start()
    try:
        with use_jobs(1):
            solved(x, y, target, method, LOGISTIC)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 4 * 6000**2


@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e4, 1), (0, 1e25), (0, 1e-25)])
@pytest.mark.parametrize("name", ["coral", "ot-linear", "sa"])
def test_products_in_float32_change_only_the_last_digits(
    draw, adapt, monkeypatch, name, offset, scale
):
    x, y, target = draw(70, (4000, 4000))
    x, target = x * scale + offset, target * scale + offset
    quick = adapt(name, x, y, target)
    monkeypatch.setattr(products, "_QUICK_VALUES", np.inf)
    distances = (pdist(each.aligned[0][:200]) for each in (quick, adapt(name, x, y, target)))
    assert_allclose(*distances, rtol=1e-4)


@pytest.mark.filterwarnings("ignore::dacli.core.errors.Note")
@pytest.mark.parametrize("name", NAMES)
def test_threads_change_nothing_on_long_data(draw, name):
    x, y, target = draw(70, (4200, 300))
    method, results = METHODS[name](**({"landmarks": 300} if name == "meda" else {})), []
    for jobs in (1, 3):
        with use_jobs(jobs):
            results.append(solved(x, y, target, method, LOGISTIC).adapted.probabilities)
    assert_array_equal(*results)


def test_jda_on_features_so_large_that_the_ridge_is_lost_in_rounding(adapt):
    (x, y), (target, truth) = blobs(0, width=3, spread=0.2), blobs(1, width=3, spread=0.2)
    adapted = adapt("jda", 1e20 * x, y, 1e20 * target)
    assert_array_equal(adapted.probabilities.argmax(axis=1), truth)


def test_the_partial_eigensolver_finds_the_same_components(draw, adapt, monkeypatch):
    whole = adapt("tca", *draw(40), dim=4)
    monkeypatch.setattr(eigen, "_PARTIAL_SIDE", 0)
    partial = adapt("tca", *draw(40), dim=4)
    assert_allclose(*(pdist(each.aligned[0].dense()) for each in (whole, partial)))


@pytest.mark.parametrize("kernel", ["none", "linear", "rbf"])
def test_a_stored_model_of_wide_data_gives_the_same_probabilities(draw, kernel):
    x, y, target = draw(300)
    adapted = solved(x, y, target, METHODS["jda"](kernel=kernel), LOGISTIC).adapted
    stored = adapted.model.unpack(adapted.model.pack("model"), "model")
    assert_allclose(stored.probabilities(Rows.of(target)), adapted.probabilities, atol=1e-8)


@pytest.mark.parametrize("name", ["coral", "ot-linear", "sa", "gfk"])
def test_a_target_of_one_point_keeps_the_source_model(draw, adapt, name):
    x, y, target = draw(4)
    with pytest.warns(Note, match="nothing to align"):
        kept = adapt(name, x, y, target[[0, 0]])
    assert_array_equal(kept.probabilities, adapt("none", x, y, target[[0, 0]]).probabilities)


@pytest.mark.parametrize(("width", "lengths"), [(19, "keep"), (20, "unit")])
def test_few_features_keep_their_lengths(draw, adapt, width, lengths):
    assert adapt("tca", *draw(width)).chosen["lengths"] == lengths


@pytest.mark.parametrize(("gap", "expected"), [(0, 0), (2, 2 * 0.6827), (20, 2)])
def test_the_a_distance_of_gaussians(gap, expected):
    rng = np.random.default_rng(0)
    source, target = rng.normal(size=(20_000, 2)), rng.normal(size=(5000, 2))
    assert a_distance(source, target + np.array([gap, 0])) == pytest.approx(expected, abs=0.05)


def test_all_run_on_patterns_with_the_template_and_draw_their_figure(dacli, donuts, tmp_path):
    dacli("preprocess --size 32x24", donuts)
    dacli("lbp")
    for name in NAMES:
        dacli(f"adapt --method {name} --plot {name}.svg")
        assert (tmp_path / f"{name}.svg").stat().st_size
    runs = dacli("evaluate --format json").json["runs"]
    assert min(run["accuracy"] for run in runs if run["name"] in NAMES) > 50


@pytest.mark.parametrize("name", ["tca", "jda", "meda"])
def test_a_kernel_trained_on_some_samples_labels_them_all(name):
    (x, y), (target, _) = blobs(0, 500), blobs(1, 400, shift=0.5)
    kernel = {} if name == "meda" else {"kernel": "rbf"}
    some, whole = (
        solved(x, y, target, METHODS[name](samples=samples, **kernel), LOGISTIC)
        for samples in (150, 500)
    )
    assert "-p samples=500" in some.notes[0]
    assert not whole.notes
    assert np.mean(predicted(some) == predicted(whole)) > 0.95
    assert [len(rows.dense()) for rows in some.adapted.aligned] == [500, 400]
