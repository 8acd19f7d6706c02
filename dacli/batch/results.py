"""What is known of a grid's cells. Target labels are read here, and only to score."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from dacli.batch.grid import read_grid
from dacli.batch.job import recorded_codes
from dacli.batch.plan import Cell, Plan, plan_grid
from dacli.core.arrays import Array
from dacli.core.errors import DacliError
from dacli.core.labels import UNLABELLED, encode
from dacli.evaluation.scores import Score, score
from dacli.ingest.hashes import file_hash
from dacli.methods.auto.estimate import Estimate, estimate_accuracy
from dacli.methods.none import NoAdaptation
from dacli.store.cells import CellStore
from dacli.store.grids import GridStore, RememberedGrid

Status = Literal["done", "cached", "failed", "pending"]


@dataclass(frozen=True)
class Stored:
    """A finished cell. One that used no seed stands for the cells of all seeds."""

    name: str
    record: Mapping[str, Any]
    """Its `classes`, `features`, `chosen`, `details`, `notes` and `seconds`."""
    is_new: bool = False

    @property
    def used_seed(self) -> bool:
        return "-" in self.name

    @cached_property
    def codes(self) -> Array:
        """Each target sample's position in the classes."""
        return recorded_codes(self.record)


class Results:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.store = CellStore(plan.workdir)
        self.stored: dict[str, Stored] = {}
        self._place = tuple(map(plan.data.home.seen_from_here, (plan.grid.path, plan.grid.base)))
        self._file_hash = file_hash(plan.grid.path)
        earlier = GridStore(plan.workdir).find(*self._place)
        self.failures = dict(earlier.failures) if earlier else {}
        self._judged = lru_cache(maxsize=16)(self.probabilities)
        self._true_codes = cache(self._encode_truth)

    @cached_property
    def needed(self) -> list[Cell]:
        """The cells without adaptation, those that estimate accuracy, and the other listed ones."""
        adapted = (cell for cell in self.plan.cells if not isinstance(cell.method, NoAdaptation))
        return [*self.plan.baselines.values(), *self.plan.judges.values(), *adapted]

    def load(self, with_arrays: bool = False) -> "Results":
        """Find the finished cells. Those whose arrays will be read count only if they can be."""
        for cell in self.needed:
            self.look_up(cell)
        for cell in self.needed if with_arrays else self.plan.judges.values():
            found = self.of(cell)
            if found and self.store.arrays(found.name, ["probabilities"]) is None:
                del self.stored[found.name]
        return self

    def look_up(self, cell: Cell) -> Stored | None:
        """Find the cell, if need be on the disk."""
        if found := self.of(cell):
            return found
        for name in (cell.key, cell.name):
            if record := self.store.record(name):
                return self.stored.setdefault(name, Stored(name, record))
        return None

    def of(self, cell: Cell) -> Stored | None:
        return self.stored.get(cell.key) or self.stored.get(cell.name)

    def status(self, cell: Cell) -> Status:
        if found := self.of(cell):
            return "done" if found.is_new else "cached"
        return "failed" if cell.name in self.failures else "pending"

    def truth(self, cell: Cell) -> Array:
        return self.plan.data.labels(cell.problem.task.target["labels"])

    def score(self, cell: Cell) -> Score | None:
        """Return None for a cell without a result, or whose target has no labels."""
        found = self.of(cell)
        if found is None or not cell.problem.task.target["labelled"]:
            return None
        return score(self.truth(cell), found.codes, found.record["classes"])

    def accuracy(self, cell: Cell) -> float | None:
        """Return the score's accuracy alone, many times as fast."""
        found, target = self.of(cell), cell.problem.task.target
        if found is None or not target["labelled"]:
            return None
        true, count = self._true_codes(target["labels"], tuple(found.record["classes"]))
        return 100 * int(np.count_nonzero(true == found.codes)) / count

    def estimate(self, cell: Cell) -> Estimate | None:
        """Return None for a cell without a result, or whose target has labels."""
        found, judge = self.of(cell), self.plan.judges.get((cell.problem, cell.seed))
        verdict = judge and self.of(judge)
        if not (found and verdict):
            return None
        probabilities = self._judged(verdict.name)
        return estimate_accuracy(found.codes, probabilities, verdict.record["details"])

    def probabilities(self, name: str) -> Array:
        arrays = self.store.arrays(name, ["probabilities"])
        if arrays is None:
            raise DacliError(f"a cell of {self.plan.grid.path} is damaged; run `dacli batch` again")
        return arrays["probabilities"]

    def remember(self) -> None:
        """Tell the work directory what this grid uses, and how far it has come."""
        data = self.plan.data
        grid = RememberedGrid(
            file=self._place[0],
            file_hash=self._file_hash,
            base=self._place[1],
            data=data.key,
            dataset=data.dataset,
            keys=sorted({cell.key for cell in self.needed}),
            cells=len(self.plan.cells),
            finished=sum(self.of(cell) is not None for cell in self.plan.cells),
            failures=dict(self.failures),
        )
        GridStore(self.plan.workdir).remember(grid)

    def _encode_truth(self, file: str, classes: tuple[str, ...]) -> tuple[Array, int]:
        labels = self.plan.data.labels(file)
        return encode(labels, classes), int(np.count_nonzero(labels != UNLABELLED))


def load_results(file: Path, workdir: Path, base: Path | None = None, seed: int = 0) -> Results:
    """Return what the work directory holds of the grid as it reads now. No cell is run."""
    return Results(plan_grid(read_grid(file, base, seed), workdir)).load()
