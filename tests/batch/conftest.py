import pytest

from dacli.batch import executors
from dacli.batch.job import run_job
from dacli.methods import METHODS
from tests.batch.faulty import Faulty


@pytest.fixture
def grid(tmp_path, tables):
    """Write a grid on the three tables; keys are given as text, and `_` stands for `-`."""

    def write(name="grid.yaml", **keys):
        keys = {"data": "[a.npz, b.npz, c.npz]", "tasks": "all-pairs"} | keys
        lines = [f"{key.replace('_', '-')}: {text}\n" for key, text in keys.items() if text]
        (tmp_path / name).write_text("".join(lines), encoding="utf-8")
        return name

    return write


@pytest.fixture
def jobs(monkeypatch):
    """Run jobs in this process, which saves starting workers, and list them."""
    started = []

    def run(_worker, job, loaders):
        started.append(job)
        return run_job(job, {name: load() for name, load in loaders.items()})

    monkeypatch.setattr(executors.Worker, "run", run)
    monkeypatch.setattr(executors, "job_count", lambda: 1)
    return started


@pytest.fixture
def faulty(monkeypatch):
    monkeypatch.setitem(METHODS, Faulty.name, Faulty)
