import csv
import io
import json
import os
import shlex
import signal
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from dacli.cli.app import execute
from dacli.samples import write_sample_set
from tests.problems import blobs

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that DACLI_TEST_DATA names."""
    folder = os.environ.get("DACLI_TEST_DATA")
    if not folder:
        pytest.skip("DACLI_TEST_DATA is not set")
    return Path(folder)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def dacli(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, and require the given exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DACLI_WORKDIR", raising=False)

    def call(line, *more, status=0):
        outcome = Outcome(execute([*shlex.split(line), *map(str, more)]), *capsys.readouterr())
        assert outcome.status == status, outcome.err
        return outcome

    return call


@pytest.fixture
def tables(tmp_path):
    """Write a.npz, b.npz and c.npz: three classes, further shifted in each."""
    for seed, name in enumerate("abc"):
        x, y = blobs(seed, shift=1.5 * seed)
        np.savez(tmp_path / name, X=x, y=y)


@pytest.fixture(scope="session")
def donuts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rendered") / "donuts"
    write_sample_set("donuts", folder, size=24)
    return folder
