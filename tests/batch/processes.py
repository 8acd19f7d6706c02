"""Real processes for the tests that kill some."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
WITH_FAULTY = (
    "from dacli.cli.app import main; from dacli.methods import METHODS; "
    "from tests.batch.faulty import Faulty; METHODS['faulty'] = Faulty; main()"
)


@contextmanager
def running(*arguments, **options):
    """Run Python with these arguments, and kill it at the end."""
    options = {"env": ENVIRONMENT, "text": True} | options
    with subprocess.Popen([sys.executable, *arguments], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def batch(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return running("-c", WITH_FAULTY, "batch", *arguments, **pipes)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def hanging_process():
    """Wait until a cell of the faulty method hangs, and return its process id."""
    (marker, *_) = wait_for(lambda: list(Path().glob("hanging-*")))
    return int(marker.name.removeprefix("hanging-"))
