"""Run the cells that have no result yet, and none of them twice."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from dacli.batch.inputs import job_of
from dacli.batch.job import Failed, Outcome
from dacli.batch.plan import Cell
from dacli.batch.results import Results, Stored
from dacli.core.arrays import Array
from dacli.core.progress import Advance, progress
from dacli.store.artifact import Artifact

if TYPE_CHECKING:
    from dacli.batch.executors import Executor

_SECONDS_BETWEEN_RECORDS = 5


def run_cells(results: Results, scheduler: str | None, force: bool = False) -> None:
    """Give every cell a result or a failure. `force` passes over what the disk holds."""
    results.failures.clear()
    pending = [cell for cell in results.needed if results.of(cell) is None]
    results.remember()
    if not pending:
        return
    from dacli.batch.executors import open_executor

    try:
        with open_executor(scheduler) as executor:
            for problem in dict.fromkeys(cell.problem for cell in pending):
                results.plan.data.features(problem.features, problem.task)
            with progress("Cells", len(pending)) as advance:
                _Schedule(results, executor, pending, advance, force).run()
    finally:
        results.remember()


class _Schedule:
    """A cell waits for the source model, and for the first seed, which may stand for all."""

    def __init__(
        self,
        results: Results,
        executor: "Executor",
        pending: list[Cell],
        advance: Advance,
        force: bool,
    ) -> None:
        self._results, self._executor, self._advance = results, executor, advance
        self._find = results.of if force else results.look_up
        self._ready = deque(pending)
        self._unfinished = len(pending)
        self._waiting: defaultdict[str, list[Cell]] = defaultdict(list)
        self._running: set[str] = set()
        self._first_seed: dict[str, str] = {}
        self._ended: SimpleQueue[tuple[Cell, Callable[[], Outcome]]] = SimpleQueue()
        self._next_record = time.monotonic() + _SECONDS_BETWEEN_RECORDS
        self._source_fit = lru_cache(maxsize=2)(self._read_source_fit)

    def run(self) -> None:
        while self._ready or self._running:
            while self._ready and len(self._running) < self._executor.capacity:
                self._consider(self._ready.popleft())
            if self._running:
                cell, outcome = self._ended.get()
                self._running.remove(cell.name)
                self._keep(cell, outcome())
                self._settle(cell)
                self._record_progress()

    def _record_progress(self) -> None:
        """For `status`, and so that a kill leaves the failures' reasons; it takes at most 2%."""
        if (started := time.monotonic()) > self._next_record:
            self._results.remember()
            spent = time.monotonic() - started
            self._next_record = started + max(_SECONDS_BETWEEN_RECORDS, 50 * spent)

    def _consider(self, cell: Cell) -> None:
        if self._is_settled(cell):
            self._settle(cell)
            return
        baseline = self._results.plan.baselines[cell.problem, cell.seed]
        shares_fit = cell.method.uses_classifier and baseline.key != cell.key
        first = self._first_seed.get(cell.key)
        if shares_fit and not self._is_settled(baseline):
            self._waiting[baseline.name].append(cell)
        elif first in self._running:
            self._waiting[first].append(cell)
        elif cell.name in self._running:
            self._waiting[cell.name].append(cell)
        else:
            self._submit(cell, self._results.of(baseline) if shares_fit else None)

    def _submit(self, cell: Cell, baseline: Stored | None) -> None:
        job, loaders = job_of(self._results.plan.data, cell)
        needs_seed = self._first_seed.get(cell.key) in self._results.stored
        job = replace(job, needs_seed=needs_seed, time_limit=self._results.plan.grid.time_limit)
        # Without it the cell fits the source model itself, to the same result.
        if baseline and (fit := self._source_fit(baseline.name)):
            job = replace(
                job, source_fit=baseline.name, needs_seed=needs_seed or baseline.used_seed
            )
            loaders[baseline.name] = partial(dict, fit)
        self._running.add(cell.name)
        self._first_seed.setdefault(cell.key, cell.name)
        self._executor.submit(job, loaders, lambda o: self._ended.put((cell, o)), self._unfinished)

    def _keep(self, cell: Cell, outcome: Outcome) -> None:
        if isinstance(outcome, Failed):
            self._results.failures[cell.name] = outcome.reason
            return
        name = cell.name if outcome.used_seed else cell.key
        task, method = cell.problem.task, cell.method
        settings = {"method": method.name, "parameters": method.settings()}
        inputs = [domain["samples"] for domain in (*task.sources, task.target)] + task.label_files
        meta = {"stage": "batch", "settings": settings | cell.settings.record(), "inputs": inputs}
        self._results.store.add(name, outcome.record, Artifact(meta, outcome.arrays))
        self._results.stored[name] = Stored(name, outcome.record, is_new=True)

    def _is_settled(self, cell: Cell) -> bool:
        return cell.name in self._results.failures or self._find(cell) is not None

    def _settle(self, cell: Cell) -> None:
        self._unfinished -= 1
        self._advance()
        self._ready.extendleft(reversed(self._waiting.pop(cell.name, [])))

    def _read_source_fit(self, name: str) -> Mapping[str, Array] | None:
        arrays = self._results.store.arrays(name)
        return arrays and {key: value for key, value in arrays.items() if key != "probabilities"}
