"""Where jobs run: on this machine's cores, or on a Dask cluster."""

import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from dacli.batch.job import Job, Outcome
from dacli.batch.worker import Loaders, Worker
from dacli.core.parallel import job_count

Report = Callable[[Callable[[], Outcome]], None]
"""Called from any thread when a job has ended, with the function that gives its outcome."""


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many jobs it should be given at a time."""

    def submit(self, job: Job, loaders: Loaders, report: Report, unfinished: int) -> None:
        """Start a job; `unfinished` counts it and all that may yet come."""


class LocalExecutor:
    """One thread here for each worker process, which it feeds and watches."""

    def __init__(self, count: int) -> None:
        self.capacity = count + 1
        self._count = count
        self._threads = ThreadPoolExecutor(count)
        self._own = threading.local()
        self._workers = [Worker() for _ in range(count)]
        self._spare = list(self._workers)

    def submit(self, job: Job, loaders: Loaders, report: Report, unfinished: int) -> None:
        # With fewer cells left than cores, each gets a share of those that would idle.
        job = replace(job, threads=max(self._count // unfinished, 1))
        future = self._threads.submit(self._run, job, loaders)
        future.add_done_callback(lambda done: report(done.result))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def _run(self, job: Job, loaders: Loaders) -> Outcome:
        if not hasattr(self._own, "worker"):
            self._own.worker = self._spare.pop()
        return self._own.worker.run(job, loaders)


@contextmanager
def open_executor(scheduler: str | None) -> Iterator[Executor]:
    if scheduler is not None:
        from dacli.batch.cluster import open_cluster

        with open_cluster(scheduler) as cluster:
            yield cluster
        return
    local = LocalExecutor(job_count())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
        try:
            yield local
        finally:
            local.close()
