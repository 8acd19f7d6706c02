import csv
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from dacli.cli.app import COMMANDS
from dacli.pipeline.lbp import average_patterns
from dacli.store.workdir import Workdir
from tests.problems import blobs

RUN = "run --source a.npz --target b.npz"


def test_run_equals_the_five_stages(dacli, donuts):
    for stage in (f"preprocess {donuts}", "lbp", "fit", "adapt --method ot"):
        dacli(stage)
    assert dacli("evaluate").out == dacli(f"run {donuts} --features lbp --method ot -w other").out
    assert dacli("predict").out == dacli("predict -w other").out


def test_demo(dacli):
    runs = dacli("demo --format json").json["runs"]
    assert [(run["name"], run["source"], run["target"]) for run in runs] == [
        ("source-only", ["sketch"], "painting"),
        ("auto", ["sketch"], "painting"),
    ]
    for run in runs:
        assert [(row["label"], row["reality"]) for row in run["labels"]] == [("1", 80), ("-1", 80)]
    assert 60 < runs[0]["accuracy"] < runs[1]["accuracy"] - 10


def test_predictions_are_in_input_order_and_agree_with_evaluate(dacli, donuts):
    accuracy = dacli(f"run {donuts} --format json").json["runs"][1]["accuracy"]
    rows = dacli("predict").rows
    painting = donuts / "painting"
    assert [row["id"] for row in rows] == sorted(
        path.relative_to(painting).as_posix() for path in painting.glob("*/*")
    )
    assert list(rows[0]) == ["id", "label", "confidence", "p_-1", "p_1"]
    assert all(row["confidence"] == row["p_" + row["label"]] for row in rows)
    right = [row["label"] == ("-1" if row["id"].startswith("top/") else "1") for row in rows]
    assert 100 * np.mean(right) == pytest.approx(accuracy, abs=1e-3)
    assert dacli("predict --output new/labels.csv").out == ""
    assert Path("new/labels.csv").read_text() == dacli("predict").out


def test_the_record_of_adapt(dacli, tables):
    dacli("preprocess a.npz b.npz --target b")
    record = dacli("adapt --method ot -p reg=0.1 -p tol=1e-6 --name soft --format json").json
    assert (record["name"], record["method"]) == ("soft", "ot")
    assert record["parameters"] == {
        "reg": 0.1,
        "tol": 1e-6,
        "batch": 0,
        "propagate": "model",
        "priors": "source",
    }
    assert record["details"]["marginal_error"] <= 1e-6 < record["details"]["distance"]
    assert record["seconds"] > 0


def test_adapt_takes_what_it_is_not_told_from_the_last_fit(dacli, tables):
    def model(flags):
        record = dacli(f"adapt --format json {flags}").json
        return record["classifier"], record["classifier_parameters"], record["normalize"]

    dacli("preprocess a.npz b.npz --target b")
    assert model("") == ("logistic", {"C": 0.1}, "safe-zscore")
    dacli("fit --classifier knn -c k=3 --normalize l2")
    assert model("") == model("--classifier knn") == ("knn", {"k": 3}, "l2")
    assert model("-c k=5 --normalize none") == ("knn", {"k": 5}, "none")
    assert model("--classifier logistic") == ("logistic", {"C": 0.1}, "l2")


def test_adapt_reuses_the_fitted_model(dacli, tables, monkeypatch):
    dacli("preprocess a.npz b.npz --target b")
    dacli("fit")
    monkeypatch.setattr("dacli.classifiers.logistic.Logistic.fit", lambda *_: 1 / 0)
    dacli("adapt --method ot")
    dacli("adapt --method ot -c C=5", status=1)


def test_a_collapsed_run_is_pointed_out_wherever_it_is_shown(dacli, tables):
    np.savez("b", X=blobs(1, shift=[90, -90, 0, 0])[0], y=blobs()[1])
    dacli("preprocess a.npz b.npz --target b")
    for command in ("fit", "evaluate", "predict"):
        assert "nearly all target samples (90 of 90) got one label" in dacli(command).err
    assert "nearly all" not in dacli("adapt").err


def write_labels(rows):
    with Path("later.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "label"), *rows])


def test_labels_that_come_later(dacli, tables):
    expected = dacli(f"{RUN} -w labelled").out
    x, y = blobs(1, shift=1.5)
    np.savez("b", X=x)
    assert "accuracy" not in dacli(f"{RUN} --format json").json["runs"][0]
    assert "--labels FILE" in dacli("evaluate --plot c.png", status=2).err
    write_labels(list(enumerate(y, 1))[::-1])
    assert dacli("evaluate --labels later.csv").out == expected
    write_labels([(1, 0), (90, "new")])
    notes = dacli("evaluate --labels later.csv").err
    assert "2 of 90" in notes
    assert "no source has the label 'new'" in notes
    write_labels([(0, 0)])
    assert "no sample with the id '0'" in dacli("evaluate --labels later.csv", status=2).err


@pytest.mark.parametrize("first", [0, 1], ids=["old names", "new names"])
def test_later_labels_may_use_either_side_of_a_renaming(dacli, tables, first):
    expected = dacli(f"{RUN} --relabel 0=1 --relabel 1=2 --relabel 2=3").out
    write_labels(enumerate(blobs()[1] + first, 1))
    assert dacli("evaluate --labels later.csv").out == expected


@pytest.mark.parametrize("form", ["table", "json", "csv", "markdown", "latex"])
def test_every_result_in_every_format(dacli, donuts, form):
    lines = [
        f"preprocess {donuts} --size 16x12",
        "lbp --threshold auto",
        "fit",
        "adapt",
        "evaluate",
    ]
    lines += ["predict", "status", "methods", "methods ot", "data donuts d --size 4"]
    for line in [*lines, f"run {donuts} --size 9x9", "clean"]:
        outcome = dacli(f"{line} --format {form} --seed 0 --jobs 2 -w work")
        assert "\x1b" not in outcome.out + outcome.err
        if form == "json":
            assert isinstance(outcome.json, dict)
        elif form == "csv":
            assert outcome.rows
            assert all(None not in (*row, *row.values()) for row in outcome.rows)
        elif form != "table":
            assert {"markdown": "| :-- |", "latex": r"\begin{tabular}"}[
                form
            ] in outcome.out.replace("--: ", ":-- ")


def test_awkward_names_stay_text(dacli, tmp_path):
    names = np.array(["[red]", "=1+1", r"$\frac{$"])
    for seed, domain in enumerate("ab"):
        np.savez(domain, X=blobs(seed)[0], y=names[blobs()[1]])
    out = dacli("run --source [/x]=a.npz --target ../y=b.npz --name ../../z --plot c.svg").out
    for text in (*(f"Label = {name} " for name in names), "../../z: [/x] -> ../y"):
        assert text in out
    assert {row["label"] for row in dacli("predict").rows} == {"[red]", "'=1+1", r"$\frac{$"}
    assert {path.name for path in tmp_path.iterdir()} == {"a.npz", "b.npz", "c.svg", "dacli-work"}


def test_a_piped_table_has_whole_cells_on_one_line(dacli):
    names = np.array([":cat:", "[train]", "very " * 40 + "long"])
    for seed, domain in enumerate("ab"):
        np.savez(domain, X=blobs(seed)[0], y=names[blobs()[1]])
    lines = dacli("run a.npz b.npz --target b --method none").out.splitlines()
    for name in names:
        assert any(f"Label = {name} " in line and line.split()[-4] == "30" for line in lines)


def test_the_average_patterns_are_those_of_the_exported_source(dacli, donuts):
    dacli(f"preprocess {donuts}")
    dacli("lbp --variant binary --threshold 0.2 --plot p.png --output patterns.npz")
    with np.load("patterns.npz") as stored:
        number = stored["domains"].tolist().index("sketch")
        patterns, ids = stored[f"X{number}"], stored[f"ids{number}"]
    assert patterns.shape == (24, 82, 126, 8)
    classes, images = average_patterns(Workdir(Path("dacli-work")), 0.2)
    top = patterns[np.char.startswith(ids, "top/")].mean(axis=0).sum(axis=-1)
    np.testing.assert_allclose(images["binary, t = 0.2"][classes.index("-1")], top)
    with Image.open("p.png") as figure:
        assert figure.convert("L").getextrema() == (0, 255)


def test_the_work_directory_comes_from_the_flag_then_the_environment(dacli, tables, monkeypatch):
    monkeypatch.setenv("DACLI_WORKDIR", "from-environment")
    dacli("preprocess a.npz")
    dacli("preprocess a.npz -w from-flag")
    assert {path.parent.name for path in Path().glob("*/index.npz")} == {
        "from-environment",
        "from-flag",
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_help_carries_an_example(dacli, name):
    assert f"Example:\n    dacli {name}" in dacli(f"{name} --help").out
