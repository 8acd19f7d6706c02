"""Threads whose number never changes a result.

Work is cut into pieces by its size alone, results are combined in the pieces' order, and BLAS
runs on one thread inside each piece, because its own threading changes how sums are rounded.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from contextvars import Context, ContextVar
from functools import cache, lru_cache
from itertools import islice
from typing import Any, TypeVar

from dacli.core.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_AHEAD_PER_THREAD = 3

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)
_worker = threading.local()


def job_count() -> int:
    """Return how many threads to use here: one inside a worker, else `--jobs` or all cores."""
    if getattr(_worker, "active", False):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _jobs.get() or cores or 1


@contextmanager
def use_jobs(count: int | None) -> Iterator[None]:
    """Run the enclosed work on `count` threads; None means all cores."""
    token = _jobs.set(count)
    try:
        yield
    finally:
        _jobs.reset(token)


def serial_blas() -> AbstractContextManager[object]:
    """Hold the BLAS libraries that are loaded by now to one thread."""
    return _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas")


@lru_cache(maxsize=1)
def _thread_pools(_module_count: int) -> Any:
    # The search for libraries takes milliseconds, and only an import can bring a new one.
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def spans(count: int, size: int) -> list[slice]:
    """Cut `range(count)` into slices of `size`, the last one shorter."""
    size = max(size, 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def thread_stream(
    work: Callable[[Item], Result], items: Sequence[Item], title: str | None = None
) -> Iterator[Result]:
    """Yield `work(item)` in order, computing only a few results ahead of the reader."""
    threads = min(job_count(), len(items))
    with progress(title, len(items)) as advance:
        for result in map(work, items) if threads <= 1 else _pooled(work, items, threads):
            advance()
            yield result


def thread_map(
    work: Callable[[Item], Result], items: Sequence[Item], title: str | None = None
) -> list[Result]:
    """Return `work(item)` for every item, in order."""
    return list(thread_stream(work, items, title))


def _pooled(
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> Iterator[Result]:
    """The reader is one of the threads: in place of waiting, it takes an item from the others."""
    pool, waiting = _pool(threads - 1, os.getpid()), iter(items)
    pending: deque[tuple[Item, Future[Result]]] = deque()
    with serial_blas():
        try:
            while True:
                for item in islice(waiting, _AHEAD_PER_THREAD * threads - len(pending)):
                    pending.append((item, pool.submit(work, item)))
                if not pending:
                    return
                free = (place for place, (_, future) in enumerate(pending) if future.cancel())
                if pending[0][1].done() or (place := next(free, None)) is None:
                    yield pending[0][1].result()
                    pending.popleft()
                else:
                    pending[place] = pending[place][0], _done_here(work, pending[place][0])
        finally:
            wait([future for _, future in pending if not future.cancel()])


@cache
def _pool(threads: int, _process: int) -> ThreadPoolExecutor:
    # Kept, since starting threads takes as long as many a piece of work. A fork does not get them.
    return ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "active", True))


def _done_here(work: Callable[[Item], Result], item: Item) -> Future[Result]:
    """Work as one of the pool would. An error waits for its turn, so that the first is raised."""
    outcome: Future[Result] = Future()
    _worker.active = True
    try:
        outcome.set_result(Context().run(work, item))
    except Exception as error:
        outcome.set_exception(error)
    finally:
        _worker.active = False
    return outcome
