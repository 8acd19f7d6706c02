import gc
import os
import pickle
import re
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info

from dacli import Adapter, InputError, Note
from dacli.methods import METHODS
from tests.problems import blobs

pytestmark = pytest.mark.filterwarnings("ignore::dacli.Note")

X, Y = blobs(0, spread=2)
TARGET, TRUTH = blobs(1, 60, shift=1, spread=2)
NEW, _ = blobs(2, 30, shift=1, spread=2)


def assert_as_the_command(model, dacli, new, path):
    for labels, probabilities, command in (
        (model.target_labels_, model.target_probabilities_, "predict"),
        (model.predict(new), model.predict_proba(new), f"predict {path}"),
    ):
        rows = dacli(command, "--format", "json").json["predictions"]
        assert [row["label"] for row in rows] == list(map(str, labels))
        expected = [[row[f"p_{label}"] for label in model.classes_] for row in rows]
        assert_allclose(probabilities, expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_gives_what_the_commands_give(dacli, method):
    y, halves = np.array(["b", "C", "10"])[Y], np.arange(90) % 2
    for half, name in enumerate("ab"):
        np.savez(name, X=X[halves == half], y=y[halves == half])
    np.save("target", TARGET)
    np.save("new", NEW)
    dacli("preprocess a.npz b.npz target.npy")
    run = dacli(f"adapt --method {method} --seed 3 --format json").json
    model = Adapter(method, seed=3).fit(X, y, TARGET, source_domains=halves)
    assert_as_the_command(model, dacli, NEW, "new.npy")
    assert (model.params_, model.details_.keys()) == (run["parameters"], run["details"].keys())


def frame(x):
    ward = np.where(x[:, 2] > np.median(X[:, 2]), "east", "west")
    made = pd.DataFrame({"id": np.arange(len(x)), "age": x[:, 0], "ward": ward, "dose": x[:, 1]})
    return made.round(3).mask(np.eye(len(x), 4, 1, dtype=bool))


def test_data_frames_are_read_as_their_files_are(dacli):
    target, new = frame(TARGET).iloc[:, ::-1], frame(NEW).replace({"ward": {"west": "north"}})
    frame(X).assign(label=Y).to_csv("source.csv", index=False)
    target.to_csv("target.csv", index=False)
    new.to_csv("new.csv", index=False)
    flags = "--method ot -p reg=0.05 --classifier knn -c k=5 --normalize domain-zscore"
    dacli(f"run source.csv target.csv {flags}")
    model = Adapter(
        "ot", {"reg": 0.05}, classifier="knn", classifier_params={"k": 5}, normalize="domain-zscore"
    )
    with pytest.warns(Note) as caught:
        model.fit(frame(X), pd.Series(Y, index=Y), target)
    assert [str(each.message) for each in caught] == model.notes_
    assert {each.filename for each in caught} == {__file__}
    assert_as_the_command(model, dacli, new, "new.csv")
    assert (model.n_features_in_, list(model.feature_names_in_)) == (4, list(new.columns))

    with pytest.warns(Note, match="has not seen.*north") as caught:
        assert_array_equal(model.predict(new.to_numpy()), model.predict(new))
    assert {each.filename for each in caught} == {__file__}
    with pytest.raises(InputError, match="lacks the column 'age'"):
        model.predict(new.drop(columns="age"))


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({}, ""),
        ({"threshold": 0.2, "size": (12, 9)}, "--threshold 0.2 --size 12x9"),
        ({"features": "pixels", "size": (12, 9)}, "--features pixels --size 12x9"),
        ({"features": "hog"}, "--features hog"),
    ],
)
def test_pictures(dacli, settings, flags):
    x, target, new = np.random.default_rng(0).integers(256, size=(3, 12, 20, 24, 3), dtype=np.uint8)
    y = np.arange(12) % 2
    np.savez("source", X=x, y=y)
    np.save("target", target)
    np.save("new", new)
    dacli(f"run source.npz target.npy --method ot {flags}")
    assert_as_the_command(Adapter("ot", **settings).fit(x, y, target), dacli, new, "new.npy")


@pytest.mark.parametrize(
    "names",
    [
        np.array([-1, 0, 1], np.int8),
        np.array([10, 2, 2**62 + 1]),
        np.array([0.5, -1.0, 0.1], np.float32),
        np.array(["007", "7", "NA"]),
        np.array(["a", "A", " a"]),
        np.array([b"x", b"y", b"z"]),
        np.array([1, "1", "one"], object),
        np.array([True, False, False]),
    ],
    ids=str,
)
@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, pd.Series, pd.Categorical])
def test_labels_come_back_as_they_went_in(names, form):
    (x, y), (target, truth) = blobs(0, spread=0.1), blobs(1, spread=0.1)
    model = Adapter("none", classifier="knn").fit(x, form(names[y]), target)
    for labels in (model.target_labels_, model.classes_[model.predict_proba(target).argmax(1)]):
        assert list(map(repr, labels.tolist())) == list(map(repr, names[truth].tolist()))
    assert model.score(target, form(names[truth])) == 1
    if form is np.asarray:
        assert model.predict(target).dtype == names.dtype


@pytest.mark.parametrize(
    "y",
    [
        [None, *Y[1:].tolist()],
        np.r_[np.nan, Y[1:]],
        pd.Series([pd.NA, *Y[1:]], dtype="Int64"),
        ["", *map(str, Y[1:])],
    ],
)
def test_samples_without_a_label_are_left_out(y):
    with pytest.warns(Note, match="1 source samples have no label"):
        model = Adapter("ot").fit(X, y, TARGET)
    expected = Adapter("ot").fit(X[1:], Y[1:], TARGET)
    assert_array_equal(model.target_probabilities_, expected.target_probabilities_)
    assert list(model.classes_) == sorted(set(list(y)[1:]))


def test_sparse_matrices_and_lists():
    expected = Adapter("coral").fit(X, Y, TARGET).predict_proba(NEW)
    for form in (sparse.csr_array, sparse.coo_matrix, np.ndarray.tolist, np.asfortranarray):
        model = Adapter("coral").fit(form(X), Y, form(TARGET))
        assert_array_equal(model.predict_proba(form(NEW)), expected)


def test_a_large_sparse_matrix_stays_sparse():
    x, target = (sparse.random_array((120, 40_000), density=0.002, rng=seed) for seed in (0, 1))
    y, settings = np.arange(120) % 2, {"method": "ot", "classifier": "knn", "normalize": "l2"}
    model = Adapter(**settings).fit(x, y, target, source_domains=np.arange(120) // 60)
    assert len(pickle.dumps(model)) < target.toarray().nbytes / 2
    dense = Adapter(**settings).fit(x.toarray(), y, target.toarray(), np.arange(120) // 60)
    assert_allclose(model.predict_proba(x), dense.predict_proba(x), atol=1e-6)


def test_priors_as_a_dictionary():
    model = Adapter("label-shift", {"priors": {-1: 0.2, 0: 0.3, 1: 0.5}}).fit(X, Y - 1, TARGET)
    assert model.details_["target_priors"] == pytest.approx({"-1": 0.2, "0": 0.3, "1": 0.5})


@parametrize_with_checks([Adapter("none")])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_cloning_and_pickling_with_the_default_method():
    model = Adapter(jobs=1).fit(X, Y, TARGET)
    thawed, cloned = pickle.loads(pickle.dumps(model)), clone(model).set_params(jobs=3)
    with pytest.raises(NotFittedError):
        cloned.predict(NEW)
    expected = model.predict_proba(NEW)
    for other in (thawed, pickle.loads(pickle.dumps(model)), cloned.fit(X, Y, TARGET)):
        assert_array_equal(other.predict_proba(NEW), expected)


def test_as_the_last_step_of_a_pipeline():
    scale = StandardScaler().fit(X).transform
    expected = Adapter("ot", normalize="none").fit(scale(X), Y, scale(TARGET))
    with sklearn.config_context(enable_metadata_routing=True):
        steps = [("scale", StandardScaler()), ("adapt", Adapter("ot", normalize="none"))]
        pipeline = Pipeline(steps, transform_input=["X_target"]).fit(X, Y, X_target=TARGET)
        assert_array_equal(pipeline.predict_proba(NEW), expected.predict_proba(scale(NEW)))
        assert pipeline.score(TARGET, TRUTH) == np.mean(expected.target_labels_ == TRUTH)


def test_inputs_and_global_state_are_left_alone():
    def state():
        shared = sklearn.get_config(), np.geterr(), warnings.filters[:], warnings.showwarning
        random = np.random.get_state()[1].tolist()  # noqa: NPY002
        return *shared, random, dict(os.environ), threadpool_info(), gc.get_freeze_count()

    x, target, params = X.copy(), TARGET.copy(), {"reg": 0.05}
    expected = Adapter("ot", params).fit(X, Y, TARGET).predict_proba(NEW)
    before = state()
    model = Adapter("ot", params, jobs=2).fit(x, Y, target)
    assert_array_equal(x, X)
    assert_array_equal(target, TARGET)
    x[:] = target[:] = model.target_probabilities_[:] = 0
    assert_array_equal(model.predict_proba(NEW), expected)
    assert (state(), params) == (before, {"reg": 0.05})


@pytest.mark.parametrize(
    ("settings", "data", "cause"),
    [
        ({"method": "corral"}, {}, "did you mean 'coral'"),
        ({"params": {"rag": 1}}, {}, "did you mean 'reg'"),
        ({"params": "reg=1"}, {}, "params must be a dictionary"),
        ({"seed": None}, {}, "seed must be"),
        ({"normalize": ["l1"]}, {}, "normalize must be"),
        ({"size": 32}, {"X": np.ones((90, 5, 5))}, "size must be"),
        *(
            ({}, {"X": frame(X).assign(ill=y), "y": y, "X_target": frame(X).assign(ill=y)}, "'ill'")
            for y in (Y, pd.Series(Y > 0), Y.astype(str), Y.astype(str).tolist())
        ),
        ({"jobs": 0}, {}, "jobs must be"),
        ({"features": "hog"}, {}, "for pictures"),
        ({"features": "a/network"}, {"X": np.ones((90, 5, 5))}, "choose from lbp"),
        ({}, {"X": np.ones((90, 3, 5, 5))}, "has the shape"),
        ({}, {"X_target": None}, "ot needs a target"),
        ({}, {"X_target": TARGET[:, :3]}, "X_target has 3 features"),
        ({}, {"y": Y[1:]}, "89 values for 90 samples"),
        ({}, {"y": X[:, 0]}, "looks continuous"),
        ({}, {"y": np.eye(3)[Y]}, "one value for each sample"),
        ({}, {"y": np.zeros(90)}, "only one class"),
        ({}, {"y": [None] * 90}, "no label"),
        ({}, {"source_domains": ["a"] * 89 + [None]}, "position 89"),
    ],
)
def test_wrong_calls(settings, data, cause):
    with pytest.raises(InputError, match=cause):
        Adapter(**{"method": "ot"} | settings).fit(**{"X": X, "y": Y, "X_target": TARGET} | data)


def test_importing_the_package_loads_no_library():
    code = "import sys, dacli; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_examples_of_the_manual():
    names = {}
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert np.mean(names["model"].target_labels_ == names["y"]) > 0.95
    assert names["pipeline"].score(names["X_target"], names["y"]) > 0.95


@pytest.mark.parametrize(
    ("name", "form"),
    [("ill", lambda y: y), ("ill", lambda y: y.to_numpy(float)), ("label", lambda y: y.map(str))],
)
def test_a_frame_that_still_holds_y_is_refused(name, form):
    frame = pd.DataFrame({"size": np.arange(30) / 7, name: np.arange(30) % 3 // 2})
    with pytest.raises(ValueError, match=f"'{name}' of X is y"):
        Adapter("none").fit(frame, form(frame[name]), frame)
    Adapter("none").fit(frame, form(frame[name][::-1]), frame)
