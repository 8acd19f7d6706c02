"""Jobs on Dask distributed. Inputs and results travel with them, so no disk is shared."""

import multiprocessing
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from dacli.batch.job import Failed, Job, Outcome
from dacli.batch.worker import Loaders, Worker
from dacli.core.errors import DacliError, InputError
from dacli.core.version import __version__
from dacli.features.embedding.extra import install_command

if TYPE_CHECKING:
    from dacli.batch.executors import Report

_SECONDS_TO_CONNECT = 10
_LEAST_CAPACITY = 64

_own = threading.local()


class ClusterExecutor:
    def __init__(self, client: Any) -> None:
        self._client = client
        # An input stays on the cluster for as long as a job that needs it is kept here.
        self._inputs: WeakValueDictionary[str, Any] = WeakValueDictionary()
        self._running: dict[str, object] = {}
        self._submitted = 0
        self.capacity = _LEAST_CAPACITY

    def submit(self, job: Job, loaders: Loaders, report: "Report", unfinished: int) -> None:
        if self._submitted % _LEAST_CAPACITY == 0:  # Workers come and go.
            self.capacity = max(4 * sum(self._client.nthreads().values()), _LEAST_CAPACITY)
        self._submitted += 1
        inputs = [self._input(name, loaders) for name in loaders]
        work = partial(_run, __version__, job, list(loaders))
        future = self._client.submit(work, *inputs, pure=False)
        self._running[future.key] = future, inputs
        future.add_done_callback(lambda done: report(partial(self._outcome, done)))

    def _input(self, name: str, loaders: Loaders) -> Any:
        future = self._inputs.get(name)
        if future is None:
            # As a task it outlives the workers that hold it; scattered data dies with them.
            future = self._client.submit(partial(_given, loaders[name]()), pure=False)
            self._inputs[name] = future
        return future

    def _outcome(self, future: Any) -> Outcome:
        from distributed import KilledWorker

        try:
            return future.result()
        except KilledWorker:
            return Failed("several Dask workers died while they ran it")
        except DacliError:
            raise
        except Exception as error:
            cause = f"{type(error).__name__}: {error}".partition("\n")[0]
            raise DacliError(
                f"the cluster failed ({cause}); finished cells are kept. The scheduler and each "
                "worker need the same dacli and Dask as this machine"
            ) from error
        finally:
            del self._running[future.key]


@contextmanager
def open_cluster(address: str) -> Iterator[ClusterExecutor]:
    if find_spec("distributed") is None:
        raise InputError(
            f"--scheduler needs the extra `cluster`; run `{install_command('cluster')}`"
        )
    from distributed import Client

    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler {address}: no Dask scheduler answers there; start one with "
            "`dask scheduler`, and give the address that it prints"
        ) from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield ClusterExecutor(client)


def _given(value: object) -> object:
    return value


def _run(version: str, job: Job, names: list[str], *inputs: object) -> Outcome:
    """Run the job in a child of the Dask worker, which a crash or a time limit leaves unharmed."""
    if version != __version__:
        raise DacliError(f"a Dask worker has dacli {__version__}; install {version} there too")
    if not hasattr(_own, "worker"):
        # A daemon may have no children, lest they be orphaned; ours leave with their parent.
        multiprocessing.current_process().daemon = False
        _own.worker = Worker()
    loaders = {name: partial(_given, value) for name, value in zip(names, inputs, strict=True)}
    return _own.worker.run(job, loaders)
