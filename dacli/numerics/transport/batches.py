"""Couple even samples of both clouds pair by pair, which takes time in proportion to the rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.numerics.neighbours import nearest
from dacli.numerics.transport.coupling import Coupling
from dacli.numerics.transport.entropic import EntropicSolver
from dacli.numerics.transport.exact import ExactSolver
from dacli.numerics.transport.plans import Block, BlockPlan
from dacli.numerics.transport.terms import Relaxation, Tolls

Solver = EntropicSolver | ExactSolver
Prepare = Callable[[Array, Array, Array, Solver | None], Solver]
"""From two clouds, the source's weights and a solver to be like, to their solver."""

_ROWS_PER_CELL = 25
"""Of a batch. Fewer would leave more of each batch to the rounding of the cells' sizes."""
_MOST_CELLS = 256


@dataclass(frozen=True)
class Batches:
    """Both clouds' rows in parts. A cloud with fewer parts uses each of them equally often."""

    sources: list[Array]
    targets: list[Array]

    @classmethod
    def dealt(cls, source: Array, target: Array, classes: Array, size: int, seed: int) -> "Batches":
        """Deal parts of up to `size` >= 2 rows, each with its share of every class and region."""
        fewer = math.ceil(min(len(source), len(target)) / size)
        rng = np.random.default_rng(seed)

        def deal(points: Array, *keys: Array) -> list[Array]:
            count = fewer * math.ceil(len(points) / size / fewer)
            shuffled = rng.permutation(len(points))
            centres = points[shuffled[: min(size // _ROWS_PER_CELL + 1, _MOST_CELLS)]]
            cells = nearest(centres.astype(float), Rows.of(points), 1)[:, 0]
            order = np.lexsort((shuffled, cells, *keys))
            return [order[start::count] for start in range(count)]

        return cls(deal(source, classes), deal(target))

    @property
    def pairs(self) -> list[tuple[Array, Array]]:
        count = max(len(self.sources), len(self.targets))
        return [
            (self.sources[index % len(self.sources)], self.targets[index % len(self.targets)])
            for index in range(count)
        ]


class BatchedSolver:
    """Solves every batch with the eps and the cost's scale of the first, and mixes the plans."""

    def __init__(
        self, source: Array, target: Array, supply: Array, batches: Batches, prepare: Prepare
    ) -> None:
        self._shape = len(source), len(target)
        self._pairs = batches.pairs
        self._solvers: list[Solver] = []
        for rows, columns in self._pairs:
            first = self._solvers[0] if self._solvers else None
            self._solvers.append(prepare(source[rows], target[columns], supply[rows], first))

    @property
    def length(self) -> float:
        assert isinstance(self._solvers[0], EntropicSolver)
        return self._solvers[0].length

    def solve(self, tolls: Tolls | None = None, relaxation: Relaxation | None = None) -> Coupling:
        sizes = np.array([len(columns) for _, columns in self._pairs])
        shares, sent = sizes / sizes.sum(), np.zeros(self._shape[0])
        parts, distances, blocks = [], [], []
        with progress("Batches of transport", len(shares)) as advance:
            for solver, (rows, columns), share in zip(
                self._solvers, self._pairs, shares, strict=True
            ):
                own_tolls = tolls and Tolls(tolls.classes[rows], tolls.amounts[:, columns])
                if isinstance(solver, ExactSolver):
                    part = solver.solve(own_tolls)
                else:
                    part = solver.solve(own_tolls, relaxation and relaxation.of_rows(rows))
                distances.append(part.distance)  # Now, while its kernel is at hand.
                if isinstance(solver, EntropicSolver):
                    solver.release(part)
                sent[rows] += share * part.source_masses
                parts.append(part)
                blocks.append(Block(rows, columns, share, part._plan))
                advance()
        distance = math.hypot(*np.sqrt(shares) * distances)
        error = float(shares @ [part.marginal_error for part in parts])
        return Coupling(lambda: distance, error, parts[0].reg, sent, BlockPlan(self._shape, blocks))
