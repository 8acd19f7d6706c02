"""What only shows in a process of its own."""

import io
import subprocess
import sys
import time

import numpy as np
import pytest

from dacli.cli.console import Bars
from dacli.core.parallel import thread_map
from dacli.core.progress import shown_by
from tests.embedded import loaded_modules
from tests.problems import blobs

HEAVY = {"sklearn", "ot", "pandas", "scipy", "numba", "matplotlib", "skimage", "torch"}
OTHERS = {"dacli.methods", "dacli.cli.scm", "asyncio"}


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        *(
            (f"{start} --help", HEAVY | {"numpy", "rich"})
            for start in ("", "embed", "scm", "scm risk")
        ),
        *((command, HEAVY | OTHERS) for command in ("status", "evaluate", "predict")),
        ("adapt --method ot -p reg=0.1", HEAVY),
        ("adapt --method cirm", HEAVY),
    ],
)
def test_light_commands_load_no_heavy_library(dacli, tables, command, unwanted):
    dacli("run a.npz b.npz --target b")
    loaded = loaded_modules(*command.split())
    assert "typer" in loaded
    assert not loaded & unwanted


def test_a_run_loads_only_the_readers_and_the_classifier_that_it_uses(dacli, tables, donuts):
    others = {"dacli.ingest.tables", "dacli.ingest.workbook", "dacli.classifiers.boosting"}
    assert not loaded_modules("run", "a.npz", "--target", "b.npz", "--method", "none") & (
        others | {"PIL"}
    )
    assert not loaded_modules("run", str(donuts), "--method", "none", "-w", "other") & others


def test_a_closed_pipe_is_quiet(dacli, tables):
    np.savez("b", X=blobs(count=30_000)[0])
    dacli("run a.npz b.npz --method none")
    call = [sys.executable, "-m", "dacli", "predict"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"id,label")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_long_work_shows_a_bar_on_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def wait_for_the_bar(_):
        for _ in range(1000):
            if "Counting" in terminal.getvalue():
                return
            time.sleep(0.01)

    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("TERM", "xterm")
    with shown_by(Bars()):
        thread_map(wait_for_the_bar, range(1), "Counting [red] [/x] :cat:")
    assert "0%" in terminal.getvalue()
    assert "[red] [/x] :cat:" in terminal.getvalue()
