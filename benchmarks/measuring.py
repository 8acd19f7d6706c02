"""Time one side of a comparison in a process of its own.

This module loads no NumPy, since a command's peak memory starts from that of its parent.
"""

import ctypes
import multiprocessing
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

MEMORY_LIMIT = 12 << 30
ROOT = Path(__file__).parent.parent
_MOST_CALLS = 7
_KIB_PER_MB = 977


@dataclass(frozen=True)
class Side:
    """The time is that of `work(*problem())`. All functions have to be importable."""

    name: str
    work: Callable
    problem: Callable = tuple
    warm_up: Callable | None = None
    """Makes the problem small, to load the libraries on. Without it, loading is timed too."""
    before: Callable = tuple
    """Runs before each call."""
    answer: Callable | None = None
    """Turns the work's result into what is compared."""
    net_memory: bool = False
    """Count only what the work adds to the process."""
    least_calls: int = 1


@dataclass(frozen=True)
class Measured:
    name: str
    seconds: float
    megabytes: float | None = None
    answer: object = None
    stopped: str = ""
    """Why there is no answer. The seconds are then a lower bound."""


def run_python(*arguments) -> str:
    """Run Python in a fresh process, and return what it printed."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed: {done.stderr[-1000:]}")
    return done.stdout


def run_dacli(*arguments) -> str:
    return run_python("-m", "dacli", *arguments)


def command(*arguments, fresh: Path | None = None) -> Side:
    """A whole dacli command. The folder `fresh` is removed before each call."""
    before = partial(shutil.rmtree, fresh, ignore_errors=True) if fresh else tuple
    return Side("dacli", partial(run_dacli, *arguments), before=before)


def script(name: str, module: str, *arguments) -> Side:
    """A whole script from the folder `peers`."""
    return Side(name, partial(run_python, "-m", f"benchmarks.peers.{module}", *arguments))


def measure(side: Side, budget: float, patience: float | None, cpu: bool) -> Measured:
    """Return the best of the calls that start within `budget` seconds, or of the least number.

    A first call that outlasts `patience` is stopped. With `cpu`, seconds are processor time.
    """
    context = multiprocessing.get_context("forkserver")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_serve, args=(side, budget, cpu, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()
        clock = partial(_processor_time, process.pid) if cpu else time.perf_counter
        started = clock()
        while not receiver.poll(0.25):
            if patience is not None and (spent := clock() - started) > patience:
                return Measured(side.name, spent, stopped="peer stopped")
        if receiver.recv() is MemoryError:
            return Measured(side.name, clock() - started, stopped="peer out of memory")
        return receiver.recv()
    finally:
        # The whole group, since a command may have workers.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.join()


def _serve(side: Side, budget: float, cpu: bool, sender) -> None:
    """Send word when ready, and after the first call; then send the measurement."""
    os.setpgrp()
    warnings.simplefilter("ignore")
    if side.name != "dacli":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    problem = side.problem()
    if side.warm_up:
        side.work(*side.warm_up(*problem))
    held = _reset_peak() if side.net_memory else 0
    clock = _own_processor_time if cpu else time.perf_counter

    def timed():
        side.before()
        started = clock()
        result = side.work(*problem)
        return clock() - started, result

    sender.send(None)
    try:
        first, result = timed()
    except MemoryError:
        sender.send(MemoryError)
        signal.pause()  # Until its clock has been read.
    sender.send(None)
    megabytes = max(usage.ru_maxrss for usage in _usages()) / _KIB_PER_MB - held
    result = side.answer(result) if side.answer else result
    seconds = [first]
    while len(seconds) < (_MOST_CALLS if sum(seconds) < budget else side.least_calls):
        # NumPy's and SciPy's threads can get in each other's way, so one thread is tried too.
        with _one_thread() if side.warm_up and len(seconds) % 2 else nullcontext():
            seconds.append(timed()[0])
    sender.send(Measured(side.name, min(seconds), megabytes, result))


def _reset_peak() -> float:
    """Return the MB in use. Freed memory goes back first, or the work would reuse it unseen."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    return psutil.Process().memory_info().rss / 1e6


def _one_thread():
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1)


def _usages():
    return map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def _own_processor_time() -> float:
    return sum(usage.ru_utime + usage.ru_stime for usage in _usages())


def _processor_time(pid: int) -> float:
    process = psutil.Process(pid)
    total = 0.0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total
