"""No work twice, and never an answer that is out of date."""

import contextlib
import random
from pathlib import Path

import numpy as np
import pytest

from dacli.batch.seeds import without_seed
from dacli.classifiers import CLASSIFIERS
from dacli.classifiers.logistic import Logistic
from dacli.methods import METHODS
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from tests.problems import blobs

ONE_TASK = "{source: a, target: c}"


def statuses(outcome):
    return [cell["status"] for cell in outcome.json["cells"]]


def test_adding_a_method_runs_it_alone_on_the_stored_source_model(dacli, grid, jobs):
    first = dacli("batch --format json", grid(methods="[none, coral]"))
    assert statuses(first) == ["done"] * 12
    jobs.clear()
    assert statuses(dacli("batch grid.yaml --format json")) == ["cached"] * 12
    assert not jobs
    third = dacli("batch --format json", grid(methods="[none, ot, coral]"))
    assert statuses(third) == ["cached", "done", "cached"] * 6
    assert [(job.method.name, bool(job.source_fit)) for job in jobs] == [("ot", True)] * 6
    assert statuses(dacli("batch grid.yaml --format json --force")) == ["done"] * 18


def test_cells_are_found_by_content(dacli, grid, jobs):
    dacli("batch", grid(tasks=ONE_TASK, methods="coral"))
    Path("copy").mkdir()
    for name in ("a.npz", "c.npz"):
        Path("copy", name).write_bytes(Path(name).read_bytes())
    other = grid("copy/other.yaml", data="[c.npz, a.npz]", methods="{coral: {reg: auto}}")
    assert statuses(dacli("batch --format json", other)) == ["done", "cached"]
    x, y = blobs(0)
    np.savez("a", X=x, y=y[::-1])
    assert statuses(dacli("batch grid.yaml --format json")) == ["done"]


def test_other_target_labels_change_the_score_and_nothing_else(dacli, grid, jobs):
    file = grid(tasks=ONE_TASK, methods="{ot: {reg: [0.01, 0.3, 30]}}")
    before = dacli("batch --format json", file).json
    with np.load("c.npz") as stored:
        np.savez("c", X=stored["X"], y=(stored["y"] + 1) % 3)
    jobs.clear()
    after = dacli("batch --format json", file).json
    assert not jobs
    assert before["table"][1]["mean"] > 90 > 10 > after["table"][1]["mean"]
    assert before["table"][1]["chosen"] == after["table"][1]["chosen"]


def test_a_cell_without_randomness_runs_once_for_all_seeds(dacli, grid, jobs):
    methods = "[coral, {adversarial: {steps: 10}}]"
    file = grid(tasks=ONE_TASK, methods=methods, classifiers="[logistic, lda]", seeds="0..2")
    cells = dacli("batch --format json", file).json["cells"]
    assert [cell["used_seed"] for cell in cells[:6]] == [False] * 3 + [True] * 3
    names = [job.method.name for job in jobs]
    # The adversarial network is the same beside every classifier.
    assert [names.count(name) for name in ("none", "coral", "adversarial")] == [2, 2, 3]


def test_a_source_model_with_randomness_passes_it_on(dacli, grid, jobs, monkeypatch):
    fit = Logistic.fit
    monkeypatch.setattr(
        Logistic, "fit", lambda *call: np.random.default_rng(call[2]) and fit(*call)
    )
    file = grid(tasks=ONE_TASK, methods="ot", classifiers="logistic", seeds="[0, 1]")
    assert [c["used_seed"] for c in dacli("batch --format json", file).json["cells"]] == [True] * 2


def _forest(seed):
    from sklearn.ensemble import ExtraTreesClassifier

    ExtraTreesClassifier(1, random_state=seed).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize(
    "use",
    [
        np.random.default_rng,
        lambda seed: np.random.default_rng([seed, 7]),
        lambda seed: np.random.default_rng((1, seed + 1)),
        lambda seed: np.random.SeedSequence(seed).spawn(2),
        np.random.RandomState,
        lambda seed: random.Random(seed),
        lambda seed: seed == 0,
        lambda seed: seed or 1,
        int,
        _forest,
    ],
)
def test_each_way_to_use_a_seed_is_noticed(use):
    def forgiving(seed):
        with contextlib.suppress(ValueError):
            use(seed)
        return "ended"

    assert without_seed(forgiving) is None
    assert without_seed(lambda seed: [seed] and "ended") == "ended"


QUICK = {"adversarial": {"steps": 10}, "boosting": {"rounds": 1}}


@pytest.mark.parametrize(
    ("method", "classifier"),
    [*((method, "logistic") for method in METHODS), *(("none", each) for each in CLASSIFIERS)],
)
def test_what_ends_without_a_seed_ends_the_same_with_one(method, classifier):
    (x, y), (target, _) = (blobs(seed, 24, 4, 2, seed, 3) for seed in (0, 1))

    def probabilities(seed):
        settings = ModelSettings(CLASSIFIERS[classifier](**QUICK.get(classifier, {})), (), seed)
        adapter = METHODS[method](**QUICK.get(method, {}))
        return solve({"s": (x, y.astype(str))}, target, settings, adapter).adapted.probabilities

    unseeded = without_seed(probabilities)
    assert unseeded is None or np.array_equal(unseeded, probabilities(2))


@pytest.mark.parametrize("damage", ["cut", "flip", "delete"])
@pytest.mark.parametrize("files", ["cells/*.gz", "cells/*.npz", "data/**/*.npz", "grids/*"])
def test_what_is_damaged_is_computed_again(dacli, grid, jobs, files, damage):
    line = f"batch {grid(tasks=ONE_TASK, methods='[none, ot]')} --predictions out"
    expected = dacli(line).out, Path("out/cell-2.csv").read_text()
    paths = list(Path("dacli-work/batch").glob(files))
    assert paths
    for path in paths:
        content = path.read_bytes()
        flipped = bytes(byte ^ 1 for byte in content[40:-30])
        path.unlink()
        if damage != "delete":
            path.write_bytes(content[:40] + (flipped + content[-30:]) * (damage == "flip"))
    assert (dacli(line).out, Path("out/cell-2.csv").read_text()) == expected


def test_the_work_directory_keeps_its_own_runs(dacli, grid, jobs):
    before = dacli("run --source a.npz --target b.npz --method coral --format json").json
    dacli("batch", grid(methods="ot", classifiers="knn"))
    assert dacli("evaluate --format json").json == before


def test_status_tells_how_far_each_grid_is(dacli, grid, jobs):
    def state():
        (item,) = dacli("status --format json").json["items"]
        return item["kind"], item["name"], item["about"], item["problem"]

    dacli("batch", grid(methods="coral"))
    assert state() == ("grid", "grid.yaml", "6 of 6 cells finished", None)
    np.savez("c", X=blobs(7)[0], y=blobs(7)[1])
    assert state()[3] == "the input files have changed"
    grid(methods="sa")
    assert state()[3] == "its file has changed"


def test_clean_frees_what_no_grid_uses(dacli, grid, jobs):
    other = grid("other.yaml", tasks=ONE_TASK, methods="ot")
    dacli("batch", grid("gone.yaml", data="[a.npz, b.npz]", methods="gfk"))
    Path("gone.yaml").rename("moved.yaml")
    dacli("batch", grid(tasks=ONE_TASK, methods="[coral, sa, ot]"))
    np.savez("c", X=blobs(7)[0], y=blobs(7)[1])
    for file in (grid(tasks=ONE_TASK, methods="[coral, sa, ot]"), other):
        dacli("batch", file)
    dacli("batch", grid(tasks=ONE_TASK, methods="coral"))

    deleted = [Path(each["file"]) for each in dacli("clean --format json").json["files"]]
    # Four cells on the old samples of c, sa on the new ones, and those old samples.
    assert sorted(path.parent.name for path in deleted) == ["cells"] * 10 + ["samples"]
    jobs.clear()
    for file in ("grid.yaml", other, "moved.yaml"):
        dacli("batch", file)
    assert not jobs
