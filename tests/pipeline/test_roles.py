from pathlib import Path

import numpy as np
import pytest

from tests.problems import blobs

pytestmark = pytest.mark.usefixtures("tables")


def task(dacli, flags=""):
    run = dacli(f"fit --classifier lda --format json {flags}").json
    return run["source"], run["target"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("a.npz b.npz c.npz --target b", (["a", "c"], "b")),
        ("a.npz b.npz c.npz --source c --target a", (["c"], "a")),
        ("a.npz b.npz --source b", (["b"], "a")),
        ("a.npz b.npz --source b.npz", (["b"], "a")),
        (". --target ./c.npz", (["a", "b"], "c")),
        ("--source a.npz --source old=b.npz --target c.npz", (["a", "old"], "c")),
        ("a.npz --target b.npz", (["a"], "b")),
        ("source=c.npz target=a.npz b.npz", (["source"], "target")),
        ("source=c.npz target=a.npz --target source", (["target"], "source")),
    ],
)
def test_flags_and_names(dacli, arguments, expected):
    dacli(f"preprocess {arguments}")
    assert task(dacli) == expected


def test_the_only_domain_without_labels_is_the_target(dacli):
    np.savez("b", X=blobs()[0])
    dacli("preprocess a.npz b.npz c.npz")
    assert task(dacli) == (["a", "c"], "b")
    assert "'b' has no labels" in dacli("fit --source b --target a", status=2).err


def test_flags_outrank_the_description_and_are_remembered(dacli):
    Path("dataset.yaml").write_text("source: a\ntarget: b\n")
    dacli("preprocess .")
    assert task(dacli) == (["a"], "b")
    assert task(dacli, "--source c") == (["c"], "b")
    assert task(dacli, "--target a") == (["b", "c"], "a")
    dacli("preprocess . --force")
    assert task(dacli) == (["b", "c"], "a")


def test_flags_for_other_data_are_forgotten(dacli):
    dacli("preprocess a.npz b.npz --target b")
    dacli("preprocess source=a.npz target=c.npz")
    assert task(dacli) == (["source"], "target")


def test_open_roles_list_the_domains_and_the_flag(dacli):
    assert "--target NAME" in dacli("preprocess a.npz b.npz c.npz").err
    error = dacli("fit", status=2).err
    assert "a, b, c" in error
    assert "--target NAME" in error


def test_unlabelled_source_rows_are_left_out_and_said_to_be(dacli):
    x, y = blobs()
    np.savez("some", X=x, y=np.where(np.arange(90) % 3, y, np.nan))
    kept = np.arange(90) % 3 > 0
    np.savez("kept", X=x[kept], y=y[kept])
    assert "30 samples have no label" in dacli("run --source some.npz --target b.npz -w 1").err
    dacli("run --source kept.npz --target b.npz -w 2")
    assert dacli("predict -w 1").out == dacli("predict -w 2").out
