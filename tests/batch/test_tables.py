"""The table, worked out again from the cells."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tests.problems import blobs


@pytest.fixture
def study(grid, jobs, tmp_path):
    for seed, name in enumerate("abc"):
        x, y = blobs(seed, shift=seed, spread=2.5)
        np.savez(tmp_path / name, X=x[8 * seed :], y=y[8 * seed :])
    return grid(methods="[coral, {sa: {dim: [1, 2, 3]}}]", per_class=6, seeds="0..2")


@pytest.mark.parametrize("measure", ["accuracy", "balanced_accuracy"])
def test_each_number_follows_from_the_cells(dacli, study, measure):
    result = dacli(f"batch --format json {'--balanced' * (measure != 'accuracy')}", study).json
    assert {cell["method"] for cell in result["baselines"]} == {"none"}
    cells = pd.DataFrame(result["cells"] + result["baselines"])
    cells["task"] = cells.source.str[0] + cells.target

    def by_task_and_seed(rows):
        return rows.pivot_table(measure, "task", "seed", aggfunc="max")

    baseline = by_task_and_seed(cells[cells.method == "none"]).mean(axis=1)
    none, *rows = result["table"]
    assert (none["mean"], none["gain"]) == (pytest.approx(baseline.mean(), abs=2e-3), None)
    for row in rows:
        chosen = [number for task in row["tasks"] for number in task["cells"]]
        assert len(chosen) == 18
        values = by_task_and_seed(cells[cells.cell.isin(chosen)])
        gains = values.mean(axis=1) - baseline
        expected = {
            "mean": values.mean().mean(),
            "spread": values.mean().std(),
            "gain": gains.mean(),
            "harmed": (gains < -0.01).sum(),
            "p_value": stats.wilcoxon(gains.round(2), method=stats.PermutationMethod()).pvalue,
        }
        assert {key: row[key] for key in expected} == pytest.approx(expected, abs=2e-3)
        spreads = [task["spread"] for task in row["tasks"]]
        assert spreads == pytest.approx(values.std(axis=1).tolist(), abs=2e-3)
    best = by_task_and_seed(cells[cells.method == "sa"]).mean().mean()
    assert [row["oracle"] for row in rows] == [None, pytest.approx(best, abs=2e-3)]
    assert best > rows[1]["mean"]


def test_every_format_shows_the_same_figures(dacli, study):
    row = dacli("batch --format json", study).json["table"][2]
    for form in ("table", "markdown", "latex"):
        lines = dacli("batch --format", form, study).out.splitlines()
        by_task, compared = (line for line in lines if "sa (dim=1/2/3)" in line)
        assert all(f"{task['mean']:.1f}" in by_task for task in row["tasks"])
        assert f"{row['gain']:+.1f}" in compared
        assert f"{row['oracle']:.1f}" in compared
    flat = dacli("batch --format csv", study).rows[2]
    assert (float(flat["a→b"]), float(flat["gain"])) == (row["tasks"][0]["mean"], row["gain"])
    assert len(dacli("batch --cells --format csv", study).rows) == 72


def test_a_target_without_labels_gets_predictions_and_an_estimate(dacli, grid, jobs):
    x, y = blobs(5, spread=2)
    np.savez("new", X=x)
    file = grid(data="[a.npz, b.npz, new.npz]", methods="[coral, {sa: {dim: 1}}]", seeds="[0, 1]")
    result = dacli("batch --format json --predictions out", file).json
    assert [job.method.name for job in jobs].count("auto") == 4
    cells = [cell for cell in result["cells"] if cell["target"] == "new"]
    assert len(cells) == 8
    for cell in cells:
        labels = pd.read_csv(f"out/cell-{cell['cell']}.csv")["label"]
        assert "accuracy" not in cell
        assert cell["estimated_accuracy"] == pytest.approx(100 * np.mean(labels == y), abs=15)
    measured, estimated = result["table"][1::3]
    assert [task["target"] for task in measured["tasks"]] == ["b", "a"]
    assert estimated["measure"] == "estimated accuracy"
    assert estimated["tasks"][0]["mean"] == pytest.approx(
        np.mean([cell["estimated_accuracy"] for cell in cells[:2]])
    )
    assert (estimated["harmed"], estimated["p_value"]) == (None, None)
    assert "Estimated accuracy" in dacli("batch", file).out


def test_each_seed_has_its_own_estimate_and_every_table_marks_it(dacli, grid, jobs):
    np.savez("new", X=blobs(5, spread=2)[0])
    file = grid(data="[a.npz, new.npz]", methods="auto", per_class=4, seeds="0..2")
    cells = dacli("batch --format json", file).json["cells"]
    own = [cell["details"]["estimated_accuracy"] for cell in cells]
    assert [cell["estimated_accuracy"] for cell in cells] == own
    assert len(set(own)) > 1
    lines = dacli("batch --format latex", file).out.splitlines()
    headers = [line.split(" & ")[1:] for line in lines if line.startswith("Method")]
    assert len(headers) == 2
    assert all("(est.)" in title for header in headers for title in header)
    listed = dacli("batch --cells --format csv", file).rows[0]
    interval = [float(listed[f"estimated_{end}"]) for end in ("low", "high")]
    assert interval == cells[0]["estimated_interval"]


def test_a_choice_among_fewer_settings_is_told_with_the_table(dacli, grid, jobs):
    priors = "['0:0.2,1:0.3,2:0.5', '0:0.5,1:0.2,9:0.3']"
    file = grid(
        tasks="{source: a, target: [b, c]}", methods=f"{{label-shift: {{priors: {priors}}}}}"
    )
    assert "2 of its cells gave no result" in dacli("batch --format latex", file, status=1).out
    assert [row["missing"] for row in dacli("batch --format csv", file, status=1).rows] == [
        "0",
        "2",
    ]


def test_predictions_of_a_larger_grid_do_not_stay(dacli, grid, jobs):
    dacli("batch --predictions out", grid(methods="none"))
    Path("out/cell-notes.csv").write_text("mine")
    dacli("batch --predictions out", grid(tasks="{source: c, target: a}", methods="none"))
    names = {path.name for path in Path("out").iterdir()}
    assert names == {"cells.csv", "cell-1.csv", "cell-notes.csv"}


def test_labels_that_are_missing_or_unknown_count_as_in_evaluate(dacli, grid, jobs):
    rows = [f"{x},{label}" for x, label in enumerate(["a", "a", "", "b", "b", "new"])]
    Path("one.csv").write_text("x,label\n0,a\n1,a\n3,b\n4,b\n")
    Path("two.csv").write_text("\n".join(["x,label", *rows]))
    file = grid(data="[one.csv, two.csv]", tasks="{target: two}", methods="none")
    done = dacli("batch --format json", file)
    assert done.json["table"][0]["mean"] == done.json["cells"][0]["accuracy"] == 80
    assert "scored on the 5 of 6" in done.err
    assert "no source has the label 'new'" in done.err


def test_leaving_one_out_has_short_titles(dacli, grid, jobs):
    lines = dacli("batch", grid(tasks="leave-one-out", methods="none")).out.splitlines()
    assert lines[1].split() == ["Method", "others→a", "others→b", "others→c", "Mean"]


def test_a_method_that_failed_on_a_task_gets_no_mean(dacli, grid, jobs):
    x, y = blobs(3)
    np.savez("c", X=x[:60], y=y[:60])
    file = grid(methods="[{label-shift: {priors: '0:0.2,1:0.3,2:0.5'}}, coral]")
    _, partial, whole = dacli("batch --format json", file, status=1).json["table"]
    assert [task["mean"] is None for task in partial["tasks"]] == [False] * 4 + [True] * 2
    assert (partial["mean"], partial["gain"], partial["p_value"]) == (None, None, None)
    assert whole["mean"] is not None
    assert "n/a" in dacli("batch", file, status=1).out


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(dacli, grid, jobs):
    data = r"{'[a_1]': a.npz, '50% & $#': b.npz, '\end{é}': c.npz}"
    methods = "[coral, {ot: {reg: [0.1, 1]}}]"
    file = grid(data=data, methods=methods, classifiers="[lda, knn]", per_class=9, seeds="0..1")
    body = dacli("batch --format latex", file).out
    assert "U+" not in body
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"], check=True)


def test_predictions_overwrite_no_data(dacli, grid, jobs):
    Path("sets").mkdir()
    for name in ("cells", "other"):
        Path(f"sets/{name}.csv").write_text("x,label\n1,a\n2,a\n5,b\n6,b\n")
    file = grid(data="[sets/cells.csv, sets/other.csv]", methods="none")
    assert "is an input" in dacli("batch --predictions sets", file, status=2).err
    file = grid(data="sets", methods="none")
    assert "lies in the data" in dacli("batch --predictions sets/out", file, status=2).err
