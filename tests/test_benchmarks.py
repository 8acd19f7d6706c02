import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from benchmarks import results
from benchmarks.checks import same_labels
from benchmarks.comparing import Case, Row, Setting, Target, compare
from benchmarks.measuring import Side

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the benchmarks need Linux")
ROOT = Path(__file__).parent.parent
ZEROS = Side("dacli", partial(np.zeros, 5))


def benchmarks(*arguments):
    command = [sys.executable, "-m", "benchmarks", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout


def compared(folder, peer):
    setting = Setting(seed=0, data=None, shrink=10, patience=0.5, cpu=False, folder=folder)
    return compare(Case("case", ZEROS, same_labels, peer, Target()), setting)


def test_the_command_prints_saves_and_publishes_a_row(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"before\n{results.START}\nold table\n{results.END}\nafter\n")
    case = "--match", "ot-linear, heavy", "--shrink", 10, "--seed", 3, "--patience", 100
    table = benchmarks("methods", *case, "--results", tmp_path)
    assert "| Adapter ot-linear, heavy tails 200 x 140 x 64 | POT |" in table
    assert "same labels" in table
    assert benchmarks("--saved", "--results", tmp_path, "--page", page) == table
    assert page.read_text() == f"before\n{results.START}\n\n{table}\n{results.END}\nafter\n"


def test_another_answer_is_reported(tmp_path):
    row = compared(tmp_path, Side("ones", partial(np.ones, 5)))
    assert (row.peer, row.agrees) == ("ones", False)
    assert results.cells(row)[-1] == "DIFFERS: 0.0% same labels"


def test_a_stopped_peer_gives_a_lower_bound(tmp_path):
    row = compared(tmp_path, Side("slow", partial(time.sleep, 60)))
    assert row.unfinished
    assert results.cells(row)[4].startswith("> ")


@pytest.mark.parametrize(
    ("met", "missed"),
    [
        (Target(ratio=3), Target(ratio=3.1)),
        (Target(megabytes=100), Target(megabytes=99)),
        (Target(memory_share=0.25), Target(memory_share=0.24)),
        (Target(passes=6), Target(passes=5)),
        (Target(growth=12), Target(growth=11)),
    ],
)
def test_each_kind_of_target_can_be_missed(met, missed):
    row = Row("case", met, 1.0, 100, True, "", False, 6, 12, "peer", 3.0, 400)
    assert not row.falls_short
    assert replace(row, target=missed).falls_short
