"""A cell, its stage commands and `Adapter` agree."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dacli import Adapter
from dacli.features.embedding import models
from dacli.features.embedding.hog import Hog
from dacli.methods import METHODS
from dacli.pipeline.arrange import arrange_sources
from dacli.pipeline.subsample import draw_per_class
from tests.embedded import draw_domains
from tests.problems import blobs

QUICK = {"adversarial": {"steps": 10}}


def repeated(dacli, number, file="grid.yaml"):
    """Run a cell's commands, and return the predictions of its run."""
    for line in dacli("batch --commands", number, file).out.splitlines():
        dacli(line.removeprefix("dacli "))
    return dacli(f"predict -w dacli-work/cell-{number}").out


@pytest.mark.filterwarnings("ignore::dacli.core.errors.Note")
@pytest.mark.parametrize("method", METHODS)
def test_every_method(dacli, grid, jobs, method):
    parameters = QUICK.get(method, {})
    file = grid(tasks="{target: c}", methods=str({method: parameters}), seeds="[0, 3]")
    dacli("batch --predictions out", file)
    assert repeated(dacli, 2) == Path("out/cell-2.csv").read_text()

    (x, y), (other, same), (target, _) = (blobs(seed, shift=1.5 * seed) for seed in range(3))
    model = Adapter(method=method, params=parameters, seed=3).fit(
        np.vstack([x, other]), np.append(y, same), target, source_domains=np.repeat([*"ab"], 90)
    )
    cell = pd.read_csv("out/cell-2.csv")
    assert model.target_labels_.tolist() == cell["label"].tolist()
    assert model.target_probabilities_ == pytest.approx(cell.filter(like="p_").to_numpy(), abs=1e-7)


def test_a_subsample_with_other_settings(dacli, grid, jobs):
    file = grid(
        tasks="{target: c}",
        per_class="[3, all]",
        normalize="l1,pca:2",
        classifiers="{knn: {k: 3}}",
        methods="{ot: {reg: 1e-1, propagate: labels}}",
        seeds="[1, 2]",
        relabel="{0: first, 1: -2}",
    )
    dacli("batch --predictions out", file)
    predictions = [Path(f"out/cell-{number}.csv").read_text() for number in (1, 2, 3, 4)]
    assert [repeated(dacli, number) for number in (1, 2, 3, 4)] == predictions
    assert predictions[0] != predictions[1] != predictions[2] == predictions[3]
    assert "p_first" in predictions[0]


def test_a_subsample_has_so_many_of_each_class_whatever_the_order():
    x, y = blobs(count=30)
    y[:8] = 1

    def drawn(order, count=5):
        sources = arrange_sources({"a": (x[order], y[order].astype(str))})
        (source,) = draw_per_class(sources, count, seed=0)
        assert np.array_equal(source.y, y[order][source.order])
        return order[source.order].tolist()

    rows = np.arange(30)
    assert np.bincount(y[drawn(rows)]).tolist() == [2, 5, 5]
    assert drawn(rows) == drawn(rows[::-1])
    assert set(drawn(rows, 3)) < set(drawn(rows))


def test_each_kind_of_features(dacli, grid, jobs, donuts):
    features = "[pixels, lbp, {lbp: {threshold: [0.05, auto]}}, hog]"
    file = grid(data=donuts, tasks=None, size="24x24", features=features, methods="ot")
    cells = dacli("batch --predictions out --format json", file).json["cells"]
    assert [cell["classifier"] for cell in cells] == ["logistic", *["template"] * 3, "logistic"]
    assert cells[3]["features"]["threshold"] != "auto"
    for number in range(1, 6):
        assert repeated(dacli, number) == Path(f"out/cell-{number}.csv").read_text()


def test_a_network_and_a_list_to_exclude_lie_beside_the_grid(dacli, grid, jobs, monkeypatch):
    monkeypatch.setattr(models, "_load_network", lambda *_: Hog())
    draw_domains()
    Path("study/net").mkdir(parents=True)
    Path("study/net/config.json").write_text('{"architecture": "stand-in"}')
    Path("study/net/model.safetensors").write_text("one")
    Path("study/bad.txt").write_text("b/x/000.png")
    keys = {"data": "../pictures", "tasks": "{target: b}", "exclude": "bad.txt"}
    file = grid("study/grid.yaml", features="net", methods="ot", **keys)
    dacli("batch --predictions out", file)
    predictions = Path("out/cell-1.csv").read_text()
    assert repeated(dacli, 1, file) == predictions
    assert len(predictions.splitlines()) == 12
    assert "1 cached" in dacli("batch", file).err
    Path("study/net/model.safetensors").write_text("another")
    assert "1 done" in dacli("batch", file).err


def test_the_commands_survive_a_shell(dacli, grid, jobs):
    for name, seed in (("it's $(one); a", 0), ("-two *", 1)):
        rows = [f"{a},{b},{label}" for (a, b), label in zip(*blobs(seed, width=2), strict=True)]
        Path(f"{name}.csv").write_text("\n".join(["x,z,the `kind`", *rows]))
    file = grid(
        data="""["it's $(one); a.csv", "-two *.csv"]""",
        label="the `kind`",
        relabel='{0: "a\\eb"}',
        methods="coral",
    )
    dacli("batch --predictions out", file)
    script = dacli("batch grid.yaml --commands 1").out
    assert "\x1b" not in script
    start = f'set -e; dacli() {{ "{sys.executable}" -m dacli "$@"; }}\n'
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run(["bash", "-c", start + script], check=True, env=environment)
    assert dacli("predict -w dacli-work/cell-1").out == Path("out/cell-1.csv").read_text()
