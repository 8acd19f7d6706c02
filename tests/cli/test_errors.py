from pathlib import Path

import numpy as np
import pytest

from tests.problems import blobs


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(dacli, line, cause):
    before = snapshot()
    outcome = dacli(line, status=2)
    assert outcome.out == ""
    assert outcome.err.startswith("Error: ")
    assert outcome.err.count("\n") == 1
    assert cause in outcome.err
    assert snapshot() == before


@pytest.mark.parametrize(
    "command", ["lbp", "embed", "fit", "adapt", "evaluate", "predict", "clean"]
)
def test_a_stage_before_preprocess(dacli, command):
    assert_refused(dacli, command, "run `dacli preprocess PATH` first")


@pytest.mark.parametrize("command", ["evaluate", "predict"])
def test_a_stage_before_fit(dacli, tables, command):
    dacli("preprocess a.npz b.npz --target b")
    assert_refused(dacli, command, "run `dacli fit`")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("preprocess nowhere", "nowhere"),
        ("preprocess", "nothing to read"),
        ("preprocess a.npz --target missing.npz", "missing.npz"),
        ("preprocess a.npz c.npz --target d", "unknown domain 'd'"),
        ("preprocess a.npz --size 128", "WIDTHxHEIGHT"),
        ("preprocess a.npz --relabel 1", "OLD=NEW"),
        ("preprocess x.csv y.csv --label label", "weight"),
        ("run --source a.npz --source wide.npz --target b.npz", "5 features"),
        ("run --source one.npz --target b.npz", "only one class, '0'"),
        ("run a.npz c.npz --target c --classifier knn -c k=999", "k is 999"),
        ("run a.npz c.npz --target c --features lbp", "need pictures"),
        ("run a.npz c.npz --target c --plot p.doc", "png"),
        ("lbp", "need pictures"),
        ("lbp --variant signed", "absolute or binary"),
        ("lbp --threshold 25", "> 0 and <= 1"),
        ("adapt --method to", "unknown method 'to'"),
        ("adapt --method ot -p rag=1", "did you mean 'reg'"),
        ("adapt --method ot -p reg=-1", "reg must be a number >= 0"),
        ("adapt --method ot -p reg", "NAME=VALUE"),
        ("adapt --method none -p reg=1", "none takes no parameters"),
        ("adapt --name source-only", "choose another"),
        ("fit --classifier forest", "unknown classifier"),
        ("fit --target a --source b -c depth=3", "unknown logistic parameter"),
        ("fit --normalize minmax", "unknown --normalize step"),
        ("fit --source a --target a", "both"),
        ("fit --clasifier knn", "--classifier"),
        ("fit --jobs 0", "--jobs"),
        ("fit -w a.npz", "is a file"),
        ("evaluate nothing", "unknown run"),
        ("evaluate --format xml", "xml"),
        ("evaluate --labels nowhere.csv", "nowhere.csv"),
        ("predict --output .", "is a folder"),
        ("methods coarl", "unknown method"),
        ("data bagels here", "donuts"),
        ("fitt", "fit"),
    ],
)
def test_a_wrong_call_gives_one_line_and_changes_nothing(dacli, tables, line, cause):
    np.savez("one", X=blobs()[0], y=np.zeros(90))
    np.savez("wide", X=blobs(width=5)[0], y=blobs()[1])
    Path("x.csv").write_text("age,weight,label\n1,2,a\n3,4,b\n")
    Path("y.csv").write_text("age,height,label\n1,2,a\n3,4,b\n")
    dacli("run a.npz b.npz --target b")
    assert_refused(dacli, line, cause)


def test_a_foreign_index_is_not_overwritten(dacli, tables):
    np.savez("index", mine=[1])
    assert_refused(dacli, "preprocess a.npz b.npz -w .", "not written by dacli")


def test_a_fault_has_status_one_and_a_traceback_only_on_request(dacli, monkeypatch):
    monkeypatch.setattr("dacli.pipeline.status.status", lambda _: 1 / 0)
    assert dacli("status", status=1).err.count("\n") == 1
    for line in ("status --debug", "--debug status"):
        assert "Traceback" in dacli(line, status=1).err
