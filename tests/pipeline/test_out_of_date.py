import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.problems import blobs

pytestmark = pytest.mark.usefixtures("tables")

RUN = "run --source a.npz --target b.npz --classifier lda --method ot"


def files():
    return {path: path.stat().st_mtime_ns for path in Path("dacli-work").rglob("*.npz")}


def names(outcome):
    return [run["name"] for run in outcome.json["runs"]]


def states(dacli):
    return {item["name"]: item["current"] for item in dacli("status --format json").json["items"]}


def test_unchanged_stages_write_nothing_unless_forced(dacli, donuts):
    stages = [f"preprocess {donuts}", "lbp --threshold auto", "fit", "adapt --method ot"]
    first = [dacli(stage) for stage in stages]
    assert all("Wrote" in outcome.err for outcome in first)
    before = files()
    for stage, outcome in zip(stages, first, strict=True):
        again = dacli(stage)
        assert "up to date" in again.err
        assert again.out == outcome.out
    assert files() == before
    for stage in stages:
        assert "Wrote" in dacli(f"{stage} --force").err
    assert files().keys() == before.keys()
    assert not files().items() & before.items()


def test_content_decides_and_time_stamps_do_not(dacli):
    dacli(RUN)
    os.utime("a.npz", (1, 1))
    assert all(states(dacli).values())
    x, y = blobs(7)
    np.savez("a", X=x, y=y)
    os.utime("a.npz", (1, 1))
    assert not any(states(dacli).values())

    dacli("preprocess a.npz b.npz")
    assert states(dacli) == {"a": True, "b": True, "source-only": False, "ot": False}
    for command in ("evaluate", "predict"):
        assert "the data of a has changed" in dacli(command, status=2).err
    assert "ot (out of date)" in dacli("evaluate ot").out


def test_evaluate_tells_when_the_labels_in_the_file_are_newer_than_its_own(dacli):
    dacli(RUN)
    Path("b.npz").touch()
    assert "have changed" not in dacli("evaluate").err
    target = dict(np.load("b.npz"))
    np.savez("b", X=target["X"], y=target["y"][::-1])
    assert "the input files have changed" in dacli("evaluate").err
    dacli("preprocess a.npz b.npz")
    assert "have changed" not in dacli("evaluate").err


@pytest.mark.skipif(os.name == "nt", reason="Windows does not record when a file was moved")
def test_evaluate_tells_when_an_older_file_took_the_place_of_an_input(dacli):
    np.savez("corrected", X=np.load("b.npz")["X"], y=np.load("b.npz")["y"][::-1])
    dacli(RUN)
    Path("corrected.npz").replace("b.npz")
    assert "the input files have changed" in dacli("evaluate").err


def test_new_source_labels_outdate_a_run_but_new_target_labels_only_rescore_it(dacli):
    before = dacli(f"{RUN} --format json").json["runs"][1]["accuracy"]
    x, y = blobs(1, shift=1.5)
    np.savez("b", X=x, y=(y + 1) % 3)
    dacli("preprocess a.npz b.npz")
    assert dacli("evaluate --format json").json["runs"][1]["accuracy"] <= 100 - before
    dacli("preprocess a.npz b.npz --relabel 2=1")
    assert "the labels of a have changed" in dacli("evaluate", status=2).err


def test_other_features_keep_a_run_readable_by_name(dacli, donuts):
    absolute = dacli(f"run {donuts} --method ot --format json").json["runs"][1]
    dacli("lbp --variant binary")
    dacli("fit")
    outcome = dacli("evaluate --format json")
    assert names(outcome) == ["source-only"]
    assert "out of date: ot" in outcome.err
    assert dacli("evaluate ot --format json").json["runs"] == [absolute | {"out_of_date": True}]
    dacli("lbp --variant absolute")
    assert names(dacli("evaluate --format json")) == ["ot"]


def test_patterns_of_other_pictures_are_not_used_or_dropped_in_silence(dacli, donuts):
    dacli(f"run {donuts}")
    dacli(f"preprocess {donuts} --size 32x21")
    assert "run `dacli lbp` again" in dacli("fit", status=2).err
    assert dacli("fit --features pixels --format json").json["features"] == {"kind": "pixels"}


def test_a_threshold_chosen_on_what_is_now_the_target_is_refused(dacli, donuts):
    dacli(f"preprocess {donuts}")
    dacli("lbp --threshold auto")
    assert "chosen on other source labels" in dacli("fit --target sketch", status=2).err
    dacli("lbp --threshold auto --target sketch")
    assert dacli("fit --format json").json["target"] == "sketch"


def test_a_replaced_run_is_kept_until_clean(dacli):
    dacli(RUN)
    first = dacli("predict").out
    assert "kept as ot@1" in dacli("adapt --method ot -p reg=0").err
    assert names(dacli("evaluate --format json")) == ["source-only", "ot"]
    assert dacli("predict --run ot@1").out == first != dacli("predict").out

    Path("dacli-work/runs/mine.npz").write_text("not dacli's")
    before = set(files())
    cleaned = dacli("clean --format json").json
    assert cleaned["runs"] == ["ot@1"]
    assert before - set(files()) == {Path(each["file"]) for each in cleaned["files"]}
    assert len(cleaned["files"]) == 1
    assert names(dacli("evaluate --format json")) == ["source-only", "ot"]


def test_a_damaged_artifact_is_named_and_made_again(dacli):
    expected = dacli(RUN).out
    for path in files():
        if path.name != "index.npz":
            path.write_bytes(path.read_bytes()[:-40])
    assert "is damaged" in dacli("evaluate", status=2).err
    assert dacli(RUN).out == expected


def test_a_moved_directory_works_without_the_input_files(dacli):
    expected = dacli(RUN).out
    shutil.move("dacli-work", "moved")
    Path("a.npz").unlink()
    assert dacli("evaluate -w moved").out == expected
    assert "no longer" in dacli("status -w moved").err


def test_inputs_are_followed_when_the_whole_project_moves(dacli, donuts):
    shutil.copytree(donuts, "project/donuts")
    dacli("run project/donuts -w project/work --method ot")
    shutil.move("project", "moved")
    outcome = dacli("status -w moved/work")
    assert (outcome.err, outcome.out.count("current")) == ("", 5)
    Path("moved/donuts/sketch/top/001.png").unlink()
    assert "input files have changed" in dacli("status -w moved/work").out


def test_the_data_folder_can_be_the_work_directory(dacli):
    dacli("run . --target c -w . --method ot")
    assert "preprocess is up to date" in dacli("preprocess . -w .").err


def test_only_evaluation_reads_the_targets_labels(dacli, donuts):
    dacli(f"preprocess {donuts}")
    next(Path("dacli-work/labels").glob("painting-*")).unlink()
    for command in ("lbp --threshold auto --plot p.png", "fit", "adapt", "predict"):
        dacli(command)
    assert "is missing" in dacli("evaluate", status=2).err


def test_every_artifact_opens_without_pickle_and_says_where_it_came_from(dacli, donuts):
    dacli(f"run {donuts}")
    stages = set()
    for path in files():
        with np.load(path, allow_pickle=False) as stored:
            meta = json.loads(dict(stored)["meta"].item())
        assert meta.keys() >= {"format", "stage", "settings", "inputs", "versions"}
        stages.add(meta["stage"])
    assert stages == {"index", "preprocess", "lbp", "fit", "adapt"}
