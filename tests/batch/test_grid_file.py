"""What a grid file may say, and the errors for what it may not."""

import contextlib
from inspect import signature
from pathlib import Path

import numpy as np
import pytest
import typer
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dacli.batch.grid import KEYS, read_grid
from dacli.batch.reading import READING_KEYS
from dacli.cli.app import build_app
from dacli.cli.groups import read_options
from dacli.core.errors import InputError
from dacli.methods import METHODS
from tests.problems import blobs

EXAMPLE = {
    "normalize": '"l1,domain-zscore"',
    "classifiers": "[logistic, {knn: {k: 1}}]",
    "methods": "[none, coral, {ot: {reg: [0.01, 0.1]}}]",
    "seeds": "[0, 1, 2]",
}


def planned(dacli, file, *more):
    return dacli("batch --dry-run --format json", file, *more).json["cells"]


def tasks_of(cells):
    return [("+".join(cell["source"]), cell["target"]) for cell in cells]


def test_a_dry_run_lists_every_combination_and_writes_nothing(dacli, grid):
    cells = planned(dacli, grid(**EXAMPLE))
    keys = ("source", "target", "classifier", "method", "parameters", "seed")
    assert len({str([cell[key] for key in keys]) for cell in cells}) == len(cells) == 6 * 2 * 4 * 3
    assert [cell["cell"] for cell in cells] == list(range(1, 145))
    assert {cell["status"] for cell in cells} == {"pending"}
    assert len(dacli("batch grid.yaml --dry-run").out.splitlines()) == 145
    assert not Path("dacli-work").exists()


@pytest.mark.parametrize(
    ("tasks", "expected"),
    [
        ("all-pairs", [("a", "b"), ("a", "new"), ("b", "a"), ("b", "new")]),
        ("leave-one-out", [("b", "a"), ("a", "b"), ("a+b", "new")]),
        ("[{source: [b, a], target: new}, {target: b}, {target: b}]", [("b+a", "new"), ("a", "b")]),
        ("{source: a, target: b}", [("a", "b")]),
        ("{source: a, target: [b, new]}", [("a", "b"), ("a", "new")]),
        (None, [("a+b", "new")]),
    ],
)
def test_tasks(dacli, grid, tasks, expected):
    np.savez("new", X=blobs(5)[0])
    file = grid(data="[a.npz, b.npz, new.npz]", tasks=tasks, methods="none")
    assert tasks_of(planned(dacli, file)) == expected


def test_paths_start_at_the_file_or_at_data(dacli, grid):
    Path("studies").mkdir()
    near = grid("studies/near.yaml", data="[X=../a.npz, {Y: ../b.npz}]", methods="none")
    far = grid("studies/far.yaml", data="{X: a.npz, Y: b.npz}", methods="none")
    assert tasks_of(planned(dacli, near)) == [("X", "Y"), ("Y", "X")]
    assert tasks_of(planned(dacli, far, "--data", ".")) == [("X", "Y"), ("Y", "X")]


def test_values_are_typed_by_their_parameter_and_repeats_are_dropped(dacli, grid):
    methods = "[{ot: {reg: [1e-3, 0.001, 010]}}, all]"
    cells = planned(dacli, grid(tasks="{target: c}", methods=methods, seeds="[2..4, 3]"))
    assert [cell["seed"] for cell in cells[:4]] == [2, 3, 4, 2]
    assert [cell["parameters"]["reg"] for cell in cells[:6:3]] == [0.001, 10]
    assert [cell["method"] for cell in cells[6::3]] == list(METHODS)


def test_every_reading_flag_of_preprocess_is_a_key():
    options = typer.main.get_command(build_app()).commands["preprocess"].params
    flags = {each.opts[0] for each in options if each.name in signature(read_options).parameters}
    assert flags == {f"--{key}" for key in READING_KEYS}


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ({"method": "ot"}, 4, "did you mean 'methods'"),
        ({"methods": "\n  - none\n  - corral"}, 5, "did you mean 'coral'"),
        ({"methods": "\n  - ot:\n      tol: 0.1\n      rge: 1"}, 6, "did you mean 'reg'"),
        ({"methods": "\n  - ot:\n      reg:\n      - 1\n      - -1"}, 7, "reg must be"),
        ({"methods": "[{ot: {reg: []}}]"}, 3, "empty list"),
        ({"methods": "[{ot: {reg: 1, reg: 2}}]"}, 3, "twice"),
        ({"methods": "[{ot: 0.1}]"}, 3, "{NAME: {KEY: VALUE}}"),
        ({"methods": "\n  - ot:\n    reg: 0.1"}, 5, "indent the parameters"),
        ({"methods": "[{ot: {reg:0.1}}]"}, 3, "space after the colon"),
        ({"methods": "[{ot: {reg: 0,1}}]"}, 3, "decimals as 0.1"),
        ({"methods": "none, coral"}, 3, "[none, coral]"),
        ({"seeds": "0-4"}, 4, "as a range 0..2"),
        ({"methods": None}, 1, "methods is missing"),
        ({"classifiers": "[logistc]"}, 4, "did you mean 'logistic'"),
        ({"normalize": "l1,zcore"}, 4, "did you mean 'zscore'"),
        ({"features": "lpb"}, 4, "did you mean 'lbp'"),
        ({"features": "[{lbp: {treshold: 1}}]"}, 4, "did you mean 'threshold'"),
        ({"features": "hog"}, 4, "need pictures"),
        ({"tasks": "all_pairs"}, 2, "did you mean 'all-pairs'"),
        ({"tasks": "\n  - source: a\n    target: cc"}, 4, "did you mean 'c'"),
        ({"tasks": "[{source: a, target: a}]"}, 2, "both source and target"),
        ({"tasks": "[{source: a}]"}, 2, "no target"),
        ({"data": "a.npz"}, 2, "no task"),
        ({"data": "[a.npz, d.npz]"}, 1, "d.npz does not exist"),
        ({"seeds": "[0, -1]"}, 4, "whole number"),
        ({"seeds": "5..2"}, 4, "whole number from 5"),
        ({"per_class": "0"}, 4, "whole number from 1"),
        ({"per_class": "{a: 5, b: 5}"}, 4, "lacks the source 'c'"),
        ({"per_class": "{a: 5, b: 6, c: 5}", "tasks": "{target: c}"}, 4, "the same per-class"),
        ({"time_limit": "soon"}, 4, "seconds"),
        ({"size": "128"}, 4, "WIDTHxHEIGHT"),
        ({"skip_unreadable": "maybe"}, 4, "true or false"),
        ({"relabel": "[a]"}, 4, "OLD"),
    ],
)
def test_an_error_names_its_line_before_any_cell_runs(dacli, grid, jobs, keys, line, words):
    error = dacli("batch", grid(**{"methods": "none"} | keys), status=2).err
    assert f"grid.yaml, line {line}: " in error
    assert words in error
    assert len(error.splitlines()) == 1
    assert not jobs


@pytest.mark.parametrize(
    "keys",
    [
        {"seeds": "0..4000000000"},
        {"seeds": "0..166666"},
        {"methods": f"[{{jda: {{dim: &n {list(range(1, 500))}, rounds: *n, landmarks: *n}}}}]"},
    ],
)
def test_over_a_million_cells_are_refused(dacli, grid, keys):
    assert "1,000,000 cells" in dacli("batch", grid(**{"methods": "none"} | keys), status=2).err


def test_a_huge_file_is_refused(dacli, grid):
    assert "250 kB" in dacli("batch", grid(methods="none", seeds=[0] * 90_000), status=2).err


WORDS = [*KEYS, "ot", "reg", "lbp", "source", "target", "a", "a.npz", "all", "1", "0..2", "''", "~"]
VALUES = st.recursive(
    st.sampled_from(WORDS) | st.text(max_size=5).map(lambda text: ascii(text).replace("'", '"')),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(inner, inner, max_size=2).map(
            lambda pairs: "{" + ", ".join(f"{key}: {value}" for key, value in pairs.items()) + "}"
        )
    ),
    max_leaves=6,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(KEYS), VALUES)
def test_any_value_is_read_or_refused_with_a_message(tmp_path, grid, key, value):
    with contextlib.suppress(InputError):
        read_grid(tmp_path / grid(**{"methods": "none", key.replace("-", "_"): value}))


def test_a_title_names_no_threshold_that_its_variant_ignores(dacli, grid, donuts):
    features = "{lbp: {variant: [absolute, binary], threshold: [0.1, 0.2]}}"
    file = grid(data=str(donuts), size="32x24", tasks=None, features=features, methods="none")
    assert [row["features"] for row in dacli("batch --dry-run --format csv", file).rows] == [
        "lbp (variant=absolute)",
        "lbp (variant=binary, threshold=0.1)",
        "lbp (variant=binary, threshold=0.2)",
    ]
