"""Cells that fail, and calls that are killed."""

import signal
from pathlib import Path

import psutil
import pytest

from dacli.batch import worker
from dacli.batch.grid import read_grid
from dacli.batch.inputs import job_of
from dacli.batch.job import Finished
from dacli.batch.plan import plan_grid
from tests.batch.processes import batch, hanging_process, wait_for

ONE_TASK = "{source: a, target: c}"


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_only_the_guilty_cells_fail_and_the_next_call_tries_them_again(dacli, grid, faulty):
    faults = "{faulty: {fault: [raise, die, hang, none], until: cure}}"
    file = grid(tasks=ONE_TASK, methods=f"[coral, {faults}, sa, gfk]", time_limit=3)
    first = dacli("batch --format json --jobs 2", file, status=1)
    cells = first.json["cells"]
    assert [cell["status"] for cell in cells] == ["done", *["failed"] * 3, *["done"] * 3]
    for cell, reason in zip(cells[1:], ("no solution", "died", "time limit of 3 s"), strict=False):
        assert reason in cell["reason"]
        assert reason in first.err
    remembered = dacli("batch --format json --dry-run", file).json["cells"]
    assert [cell.get("reason") for cell in remembered] == [cell.get("reason") for cell in cells]

    Path("cure").touch()
    cells = dacli("batch --format json --jobs 1", file).json["cells"]
    assert [cell["status"] for cell in cells] == ["cached", *["done"] * 3, *["cached"] * 3]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_second_call_after_a_kill_gives_the_unbroken_table(dacli, grid, faulty, jobs, how):
    hang = f"{{faulty: {{fault: hang, until: {Path('cure').absolute()}}}}}"
    # The hanging cell starts only once its `none` is stored.
    methods = f"[none, coral, {hang}, {{ot: {{reg: [0.05, 1]}}}}]"
    file = grid(methods=methods, per_class=9, seeds="[0, 1]")
    with batch(file, "--jobs", "2") as call:
        child = psutil.Process(hanging_process())
        call.send_signal(how)
        assert "Traceback" not in call.communicate()[1]
    wait_for(lambda: has_ended(child))

    Path("cure").touch()
    resumed = dacli("batch --format csv", file)
    assert "cached" in resumed.err
    assert "done" in resumed.err
    assert resumed.out == dacli("batch --format csv -w unbroken", file).out


def test_two_calls_at_once(dacli, grid, jobs):
    file = grid(methods="[coral, sa]", per_class=9, seeds="0..3")
    with batch(file, "--jobs", "1") as one, batch(file, "--jobs", "2") as other:
        tables = [call.communicate()[0] for call in (one, other)]
    assert tables == [dacli("batch -w alone", file).out] * 2
    assert "48 cached" in dacli("batch", file).err


def test_a_worker_that_was_replaced_gets_its_inputs_again(grid, tmp_path):
    plan = plan_grid(read_grid(tmp_path / grid(methods="none")), tmp_path / "work")
    job, loaders = job_of(plan.data, plan.cells[0])
    own = worker.Worker()
    try:
        own._started()
        own._sent = set(loaders)
        assert isinstance(own.run(job, loaders), Finished)
    finally:
        own.close()
