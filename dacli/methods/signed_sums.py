"""A step that narrows wide rows, for models that have to be stored."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.rows import Rows
from dacli.features.normalize import Step


@dataclass(frozen=True, eq=False)
class SignedSums(Step):
    """Fewer columns with about the same distances. It keeps its signs, to need no generator."""

    kind = "signed-sums"
    signs: Array
    count: int

    @staticmethod
    def drawn(width: int, count: int, seed: int) -> "SignedSums":
        signs = np.random.default_rng(seed).choice(np.array([-1, 1], np.int8), width)
        return SignedSums(signs, count)

    def apply(self, rows: Rows, domain: int) -> Rows:
        starts = np.arange(self.count) * len(self.signs) // self.count

        def compute(index: Array) -> Array:
            # In chunks of their own, since whoever reads the sums takes many rows at once.
            return rows.take(index).apply(lambda x: np.add.reduceat(x * self.signs, starts, axis=1))

        return Rows(compute, len(rows), (self.count,), rows.dtype)
