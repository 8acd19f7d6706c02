"""A process that runs one cell at a time.

Each has a pool to itself. In a shared pool one death fails every call in flight, and a cell that
passes its time limit cannot be stopped alone.
"""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from multiprocessing import resource_tracker
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from dacli.batch.job import Failed, Inputs, Job, Outcome, run_job
from dacli.core.errors import DacliError

Loaders = Mapping[str, Callable[[], Any]]

# A cell runs its own threads, as many as its job says; BLAS must not add more.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}
_DEATH = "its worker process died, as by a crash or for lack of memory; fewer --jobs need less"

_held: dict[str, Any] = {}
"""In the worker: the inputs of its last job, since the next one mostly has the same."""


class Worker:
    def __init__(self) -> None:
        self._pool: Any = None
        self._sent: set[str] = set()
        self._closed = False
        self._lock = threading.Lock()

    def run(self, job: Job, loaders: Loaders) -> Outcome:
        while True:
            fresh = {name: load() for name, load in loaders.items() if name not in self._sent}
            try:
                future = self._started().submit(_run, job, fresh, list(loaders))
            except BrokenProcessPool:  # It died while idle, which is no fault of this cell.
                self._stop()
                continue
            self._sent = set(loaders)
            try:
                if outcome := future.result(job.time_limit):
                    return outcome
            except TimeoutError:
                self._stop()
                return Failed(f"it passed the time limit of {job.time_limit:g} s")
            except BrokenProcessPool:
                self._stop()
                return Failed(_DEATH)
            self._sent = set()

    def close(self) -> None:
        """Stop for good, also from another thread and in the middle of a cell."""
        self._closed = True
        self._stop()

    def _started(self) -> Any:
        with self._lock:
            if self._closed:
                raise DacliError("the worker was stopped")
            if self._pool is not None:
                return self._pool
            pool = self._pool = ProcessPoolExecutor(
                1, initializer=_prepare, initargs=(os.getpid(),), env=_ENVIRONMENT
            )
            with _deaf_to_ctrl_c():
                ready = pool.submit(int)
        try:
            ready.result()  # Starting up does not count towards a cell's time.
        except BrokenProcessPool as error:
            self._stop()
            raise DacliError("a worker process could not be started") from error
        return pool

    def _stop(self) -> None:
        with self._lock:
            pool, self._pool, self._sent = self._pool, None, set()
        if pool is not None:
            pool.shutdown(kill_workers=True)


def _run(job: Job, fresh: Inputs, needed: list[str]) -> Outcome | None:
    """Return None if inputs are lacking: the pool replaces a process whose memory has grown."""
    for name in _held.keys() - needed:
        del _held[name]
    _held.update(fresh)
    return run_job(job, _held) if len(_held) == len(needed) else None


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C is for the parent, which stops its workers; those started here inherit the mask."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Its start would lift the mask.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare(parent: int) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()
