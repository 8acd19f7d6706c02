"""A real Dask scheduler and two workers, all on the loopback interface."""

import json
import socket
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from dacli.batch import cluster
from tests.batch.processes import batch, hanging_process, running, wait_for

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture
def dask(tmp_path_factory):
    """Give the scheduler's address and the workers, which sit in a folder of their own."""
    home = tmp_path_factory.mktemp("cluster")
    card = home / "scheduler.json"
    with ExitStack() as stack:

        def start(*words):
            arguments = ("-m", "dask", *words, *LOOPBACK, "--scheduler-file", str(card))
            return stack.enter_context(running(*arguments, cwd=home))

        start("scheduler", "--port", "0")
        options = ("--nthreads", "1", "--local-directory", str(home))
        # Under a nanny, as by default, a worker is a daemon process.
        workers = [start("worker", *options) for _ in range(2)]
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        yield json.loads(card.read_text())["address"], workers


def test_the_same_results_although_a_worker_is_killed(dacli, grid, faulty, jobs, dask):
    address, workers = dask
    cure = Path("cure").absolute()
    methods = f"[ot, {{faulty: {{fault: hang, until: {cure}}}}}, {{adversarial: {{steps: 10}}}}"
    tasks = "[{source: a, target: b}, {target: c}]"
    file = grid(methods=methods + ", {faulty: {fault: die}}]", tasks=tasks)
    with batch(file, "--scheduler", address, "--predictions", "remote") as call:
        family = psutil.Process(hanging_process()).parents()
        nanny = next(parent for parent in family if parent.pid in {each.pid for each in workers})
        for process in (nanny, family[0]):
            process.kill()
        cure.touch()
        errors = call.communicate()[1]
    assert "8 cells: 6 done, 2 failed" in errors
    assert "died" in errors
    assert call.returncode == 1

    file = grid(methods=methods + ", {faulty: {fault: raise}}]", tasks=tasks)
    dacli("batch -w local --predictions here", file, status=1)
    written = [{p.name: p.read_text() for p in Path(f).glob("cell-*")} for f in ("here", "remote")]
    assert len(written[0]) == 6
    assert written[0] == written[1]


def test_no_scheduler_at_the_address(dacli, grid, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        error = dacli("batch --scheduler", address, grid(methods="none"), status=2).err
    assert "no Dask scheduler answers" in error


def test_without_the_extra(dacli, grid, monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda _: None)
    assert "[cluster]" in dacli("batch --scheduler unused", grid(methods="none"), status=2).err
