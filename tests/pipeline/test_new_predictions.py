"""`predict PATH`, `export` and `predict --model`."""

import csv
import io
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image

from dacli.methods import METHODS
from dacli.pipeline.predict import Labelled
from dacli.report.predictions import prediction_text
from dacli.report.tables import spreadsheet_text
from tests.embedded import assert_same_predictions, draw_domains, one_line
from tests.problems import blobs


def patients(seed, count=60):
    x, y = blobs(seed, count, 2, shift=seed, spread=1.5)
    ward = np.where(np.random.default_rng(seed).random(count) < 0.2 + 0.3 * y, "east", "west")
    columns = {"who": [f"p{seed}-{n}" for n in range(count)], "age": x[:, 0], "ward": ward}
    return pd.DataFrame(
        columns | {"dose": 1000 * x[:, 1], "label": np.array(["-1", "007", "NA"])[y]}
    )


@pytest.fixture
def clinic(dacli):
    patients(0).to_csv("source.csv", index=False)
    patients(1).to_csv("target.csv", index=False)
    dacli("run source.csv target.csv --id who --method ot --normalize domain-zscore")


def rewrite(file, meta=lambda meta: None, arrays=lambda arrays: None):
    with np.load(file) as stored:
        held = dict(stored)
    described = json.loads(held.pop("meta").item())
    described.pop("arrays", None)
    meta(described)
    arrays(held)
    np.savez(file, meta=np.array(json.dumps(described)), **held)


@pytest.mark.parametrize("run", ["source-only", "ot"])
def test_rows_of_the_target_in_another_form_get_the_labels_of_the_run(dacli, clinic, run):
    some = patients(1)[::-7][["dose", "ward", "who", "age"]].assign(remark="new")
    some.to_csv("new.csv", sep=";", decimal=",", index=False)
    outcome = dacli(f"predict new.csv --run {run}")
    assert_same_predictions(outcome.rows, dacli(f"predict --run {run}").rows[::-7])
    assert ("it repeats 100.0% of them" in outcome.err) == (run == "ot")


def test_missing_values_although_the_run_met_none(dacli, clinic):
    patients(2).assign(age=np.nan).to_csv("gaps.csv", index=False)
    patients(2).assign(age=patients(0).age.mean()).to_csv("filled.csv", index=False)
    dacli("export model.npz")
    for flags in ("", "--model model.npz"):
        assert_same_predictions(
            dacli(f"predict gaps.csv {flags}").rows, dacli("predict filled.csv").rows
        )


def test_an_out_of_date_run_reads_by_its_own_columns(dacli, clinic):
    expected = dacli("predict target.csv").out
    for name, seed in (("a", 2), ("b", 3)):
        patients(seed).drop(columns="ward").to_csv(f"{name}.csv", index=False)
    dacli("run a.csv b.csv --source a --target b --method none")
    outcome = dacli("predict target.csv --run ot")
    assert outcome.out == expected
    assert "ot is out of date" in outcome.err
    assert "lacks the column 'ward'" in one_line(dacli("predict b.csv --run ot", status=2))


def test_a_work_directory_without_a_recipe_needs_only_preprocess(dacli, clinic):
    expected = dacli("predict target.csv").out
    for file in Path("dacli-work/samples").iterdir():
        rewrite(file, lambda meta: meta.pop("recipe"))
    for command in ("predict target.csv", "export model.npz"):
        assert "dacli preprocess" in one_line(dacli(command, status=2))
    dacli("preprocess source.csv target.csv --id who")
    assert dacli("predict target.csv").out == expected


@pytest.mark.parametrize("features", ["pixels", "lbp", "lbp --threshold 0.2", "hog"])
def test_pictures_with_the_features_of_an_earlier_run(dacli, features):
    draw_domains()
    dacli(f"run pictures --target b --size 20x16 --method ot --features {features}")
    expected = {run: dacli(f"predict --run {run}").rows for run in ("source-only", "ot")}
    dacli("lbp --threshold 0.5")
    for run, rows in expected.items():
        assert_same_predictions(dacli(f"predict pictures/b --run {run}").rows, rows)

    dacli("export model.npz --run ot")
    shutil.rmtree("dacli-work")
    assert_same_predictions(dacli("predict pictures/b --model model.npz").rows, rows)
    one = dacli("predict pictures/b/x/002.png --model model.npz").rows
    assert_same_predictions(one, [rows[2] | {"id": "002.png"}])
    np.save("array", np.asarray(Image.open("pictures/b/x/002.png"))[None])
    assert_same_predictions(
        dacli("predict array.npy --model model.npz").rows, [rows[2] | {"id": "1"}]
    )

    Path("pictures/b/x/broken.png").write_text("no picture")
    assert "broken.png" in one_line(dacli("predict pictures/b --model model.npz", status=2))
    skipping = dacli("predict pictures/b --model model.npz --skip-unreadable")
    assert_same_predictions(skipping.rows, rows)


def test_every_method_survives_its_file(dacli, tables):
    dacli("preprocess a.npz b.npz --target b")
    for method in METHODS:
        dacli(f"adapt --method {method}")
        dacli("export model.npz")
        assert dacli("predict c.npz --model model.npz").out == dacli("predict c.npz").out


def test_a_fresh_process_needs_only_the_file(dacli, clinic, tmp_path):
    Path("elsewhere").mkdir()
    patients(2).to_csv("elsewhere/new.csv", index=False)
    expected = dacli("predict elsewhere/new.csv").out
    dacli("export elsewhere/model.npz")
    shutil.rmtree("dacli-work")
    Path("source.csv").unlink()
    Path("target.csv").unlink()
    call = [sys.executable, "-m", "dacli", "predict", "new.csv", "--model", "model.npz"]
    assert subprocess.run(call, cwd="elsewhere", capture_output=True, text=True).stdout == expected
    assert sorted(path.name for path in Path("elsewhere").iterdir()) == ["model.npz", "new.csv"]
    with np.load("elsewhere/model.npz", allow_pickle=False) as stored:
        texts = " ".join(str(stored[name]) for name in stored)
    assert not any(private in texts for private in (tmp_path.name, ".csv", "dacli-work", "p1-"))


@pytest.mark.parametrize(
    ("flags", "holds"),
    [
        *((f"none --classifier {name}", False) for name in ("logistic", "lda", "template")),
        *((flags, True) for flags in ("none --classifier knn", "coral --classifier svm", "meda")),
        ("ot", True),
    ],
)
def test_export_says_whether_the_file_holds_samples(dacli, tables, flags, holds):
    dacli(f"run a.npz b.npz --target b --method {flags}")
    assert dacli("export model.npz --format json").json["holds_samples"] == holds
    assert ("holds the features of some samples" in dacli("export model.npz").out) == holds
    with np.load("model.npz") as stored:
        rows = [len(stored[name]) for name in stored if stored[name].shape[1:] == (4,)]
    assert (max(rows, default=0) > 4) == holds


def flip_a_byte(file):
    content = bytearray(file.read_bytes())
    # Inside an array, since a zip file also has bytes that mean nothing.
    with np.load(file) as stored:
        values = max(stored.values(), key=lambda array: array.nbytes).tobytes("A")
    content[content.index(values) + len(values) // 2] ^= 1
    file.write_bytes(content)


def changing(name, value):
    return lambda file: rewrite(file, arrays=lambda arrays: arrays.update({name: value}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "is missing"),
        (flip_a_byte, "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-200]), "is damaged"),
        (lambda file: file.write_bytes(pickle.dumps({})), "not written by dacli"),
        (lambda file: np.savez(file, X=np.eye(3)), "not written by dacli"),
        (changing("classes", np.array([{}])), "holds a pickle"),
        (changing("classes", np.array(["one"])), "is damaged"),
        (changing("step0.values", np.zeros(99)), "is damaged"),
        (changing("model.kind", np.array("future")), "(future); upgrade dacli"),
        (lambda file: rewrite(file, lambda meta: meta.update(format=2)), "upgrade dacli"),
        (lambda file: rewrite(file, lambda meta: meta.pop("recipe")), "is damaged"),
        (lambda file: shutil.copy("dacli-work/index.npz", file), "not a model"),
    ],
)
def test_a_bad_file_is_refused_by_name(dacli, clinic, spoil, cause):
    dacli("export model.npz")
    spoil(Path("model.npz"))
    message = one_line(dacli("predict target.csv --model model.npz", status=2))
    assert "model.npz" in message
    assert cause in message


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("predict --model model.npz", "needs data"),
        ("predict target.csv --model model.npz --run ot", "leave one out"),
        ("predict target.csv --model dacli-work", "is a folder"),
        ("predict target.csv --network own", "uses no network"),
        ("predict nowhere.csv", "nowhere.csv"),
        ("predict target.csv --run to", "unknown run"),
        ("predict target.csv -w empty", "dacli preprocess"),
        ("export other.npz", "is no model file"),
        ("export dacli-work", "is no model file"),
    ],
)
def test_wrong_calls(dacli, clinic, command, cause):
    np.savez("other", X=np.eye(2))
    assert cause in one_line(dacli(command, status=2))
    assert np.load("other.npz").files == ["X"]


TEXTS = st.lists(st.text('a1 /.,"\n=-%é', min_size=1, max_size=4), min_size=2, max_size=2)


@given(TEXTS, TEXTS)
def test_any_ids_and_labels_come_back_from_the_csv(ids, classes):
    probabilities = np.array([[1 / 3, 2 / 3], [1, 1e-30]])
    done = Labelled("run", "new", np.array(ids), tuple(classes), probabilities, [])
    _, *rows = csv.reader(io.StringIO("".join(prediction_text(done, "csv"))))
    texts = zip(ids, classes[::-1], strict=True)
    assert [row[:2] for row in rows] == [list(map(spreadsheet_text, pair)) for pair in texts]
    numbers = np.array([row[2:] for row in rows], float)
    assert_allclose(numbers, [[2 / 3, 1 / 3, 2 / 3], [1, 1, 1e-30]])
