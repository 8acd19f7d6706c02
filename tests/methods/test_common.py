"""What every method must do, with every classifier."""

import dataclasses

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from dacli.classifiers import CLASSIFIERS
from dacli.core.parallel import use_jobs
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import Predictor, solve
from dacli.store.artifact import Artifact, read_artifact, write_artifact
from tests.problems import blobs, predicted, solved

X, Y = blobs(0)
TARGET, TRUTH = blobs(1, count=60, shift=0.3)


def pytest_generate_tests(metafunc):
    if "classifier" in metafunc.fixturenames:
        pairs = [
            (name, classifier)
            for name, kind in METHODS.items()
            for classifier in (CLASSIFIERS if kind.uses_classifier else ["logistic"])
        ]
        metafunc.parametrize(("method", "classifier"), pairs, indirect=True)
    elif "method" in metafunc.fixturenames:
        metafunc.parametrize("method", METHODS, indirect=True)


@pytest.fixture
def method(request):
    return METHODS[request.param]()


@pytest.fixture
def classifier(request):
    return CLASSIFIERS[request.param](**({"rounds": 10} if request.param == "boosting" else {}))


@pytest.fixture
def run(method, classifier):
    normalize = "safe-zscore" if classifier.wants_scaling else "none"

    def run(x=X, y=Y, target=TARGET):
        solution = solved(x, y, target, method, classifier, normalize)
        probabilities = solution.adapted.probabilities
        assert probabilities.shape == (len(target), len(set(np.asarray(y).tolist())))
        assert probabilities.min() >= 0
        assert_allclose(probabilities.sum(axis=1), 1, atol=1e-9)
        return solution

    return run


def test_a_mild_shift_is_solved_and_inputs_are_left_alone(run):
    x, target = X.copy(), TARGET.copy()
    assert np.mean(predicted(run(x, Y, target)) == TRUTH.astype(str)) >= 0.85
    assert_array_equal(x, X)
    assert_array_equal(target, TARGET)


@pytest.mark.parametrize("names", [("-1", "2", "10"), ("007", "NA", "[red] =1+1")])
def test_any_label_names(run, names):
    names = np.array(names)
    assert_array_equal(predicted(run(y=names[Y])), names[predicted(run()).astype(int)])


def test_row_order_has_no_say_even_among_ties(run):
    x, target = np.round(X / 4), np.round(TARGET / 4)
    random = np.random.default_rng(0)
    rows, target_rows = random.permutation(len(x)), random.permutation(len(target))
    assert_array_equal(
        run(x[rows], Y[rows], target[target_rows]).adapted.probabilities,
        run(x, Y, target).adapted.probabilities[target_rows],
    )


def test_rows_that_say_nothing_gain_nothing_from_being_sorted_by_class(run):
    assert len(set(predicted(run(np.ones((90, 2)), Y, np.ones((60, 2)))))) == 1


def with_constants(x):
    return np.column_stack([x, np.zeros(len(x)), np.full(len(x), 7.0)])


@pytest.mark.parametrize(
    ("x", "y", "target", "truth"),
    [
        pytest.param(with_constants(X), Y, with_constants(TARGET), TRUTH, id="constant columns"),
        pytest.param(
            np.tile(X, (2, 1)), np.tile(Y, 2), TARGET.repeat(3, 0), TRUTH.repeat(3), id="duplicates"
        ),
        pytest.param(*blobs(0, 24, 500), *blobs(1, 18, 500), id="wide"),
        pytest.param(np.vstack([X, [20, 1, 20, 1]]), [*Y, 3], TARGET, TRUTH, id="class of one"),
        pytest.param(X.astype(np.float32), Y, TARGET.astype(np.float32), TRUTH, id="float32"),
        pytest.param(np.where(np.eye(90, 4), np.nan, X), Y, TARGET, TRUTH, id="missing values"),
    ],
)
def test_awkward_data(run, x, y, target, truth):
    assert np.mean(predicted(run(x, y, target)) == truth.astype(str)) >= 0.8


def test_a_target_that_lacks_a_class(run):
    # A method that keeps the source's class shares can get at most two thirds right.
    assert np.mean(predicted(run(target=TARGET[:40])) == TRUTH[:40].astype(str)) >= 0.55


def test_the_smallest_task(run):
    assert run(X[[0, -1]], [0, 1], TARGET[:1]).classes == ("0", "1")


def test_several_sources_of_which_one_lacks_a_class(method, classifier):
    sources = {"all": (X, Y.astype(str)), "some": (X[:60] + 0.1, Y[:60].astype(str))}
    solution = solve(sources, TARGET, ModelSettings(classifier, ()), method)
    assert np.mean(predicted(solution) == TRUTH.astype(str)) >= 0.7


def test_threads_change_nothing(run):
    (x, y), (target, _) = blobs(0, 300, 2100), blobs(1, 270, 2100)
    results = []
    for jobs in (1, 3):
        with use_jobs(jobs):
            results.append(run(x, y, target).adapted.probabilities)
    assert_array_equal(*results)


def test_a_saved_model_predicts_as_it_did_in_memory(method, classifier, tmp_path):
    normalize = "l2,domain-zscore,pca:3" if classifier.wants_scaling else "l1"

    def saved(solution):
        write_artifact(tmp_path / "run.npz", Artifact({}, solution.predictor.pack()))
        return Predictor.unpack(read_artifact(tmp_path / "run.npz").arrays)

    fresh = solved(X, Y, TARGET, method, classifier, normalize)
    source_fit = saved(solved(X, Y, TARGET, METHODS["none"](), classifier, normalize))
    settings = ModelSettings(classifier, ())
    resumed = solve({"s": (X, Y.astype(str))}, TARGET, settings, method, source_fit=source_fit)
    assert_array_equal(resumed.adapted.probabilities, fresh.adapted.probabilities)

    predictor, rows = saved(fresh), Rows.of(TARGET)
    assert (predictor.model is None) == (fresh.adapted.model is None)
    if predictor.model:
        for step in predictor.steps:
            rows = step.apply(rows, domain=1)
        assert_allclose(predictor.model.probabilities(rows), fresh.adapted.probabilities, atol=1e-9)


def test_target_labels_have_no_say(method, dacli):
    np.savez("source", X=X, y=Y)
    shuffled = np.random.default_rng(0).permutation(TRUTH)
    outputs = set()
    for number, labels in enumerate([{"y": TRUTH}, {"y": shuffled}, {"y": TRUTH + 7}, {}]):
        np.savez("target", X=TARGET, **labels)
        dacli(f"run source.npz target.npz --method {method.name} -w {number}")
        outputs.add(dacli(f"predict -w {number}").out)
    assert len(outputs) == 1


def test_a_task_has_no_place_for_target_labels():
    fields = {field.name: field.type for field in dataclasses.fields(Task)}
    assert set(fields) == {"sources", "target", "classifier", "seed", "stored_model"}
    assert fields["target"] is Rows


def test_it_is_described(method):
    assert "Assumption: " in method.description()
    assert all(parameter.doc for parameter in method.parameters().values())
