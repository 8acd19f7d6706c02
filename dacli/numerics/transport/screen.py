"""What a search in float32 leaves to be checked in float64."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.pricing import best_by_scan

_ROUGH = np.finfo(np.float32)


@dataclass(frozen=True)
class Screen:
    """Each row's best arcs in float32, which bound the reduced costs of all its others."""

    arcs: Array
    """(rows, count), best first."""
    reduced: Array
    """The arcs' reduced costs at the potentials u and v."""
    u: Array
    v: Array

    @classmethod
    def after_scan(
        cls, arcs: Array, reduced: Array, potentials: Array, shape: tuple[int, int], count: int
    ) -> "Screen":
        """Keep the rows' part of what `best_by_scan` found."""
        height, width = shape
        of_rows = np.arange(height * min(count, width)).reshape(height, -1)
        return cls(arcs[of_rows], reduced[of_rows], *np.split(potentials[:-1].copy(), [height]))

    def search(self, gains: Gains, u: Array, v: Array, count: int) -> Array:
        """Return arcs that include every row's best, unless its reduced cost is surely positive."""
        fall = (u - self.u) + (v - self.v).max() + self._doubts(gains)
        suspect = self.reduced <= fall[:, None]
        open_rows = np.flatnonzero(suspect[:, -1])
        if not len(open_rows):
            return self.arcs[suspect]
        found = best_by_scan(gains.of_rows(open_rows), u[open_rows], v, count)
        places, columns = np.divmod(found, len(v))
        if len(open_rows) < len(u):  # The best of a few rows is of no use to a column.
            of_rows = slice(len(open_rows) * min(count, len(v)))
            places, columns = places[of_rows], columns[of_rows]
        return np.append(self.arcs[suspect], open_rows[places] * len(v) + columns)

    def _doubts(self, gains: Gains) -> Array:
        """Return how much cheaper than its last arc's `reduced` another arc of a row can be.

        An inner product of d terms is off by at most d roundings of the product of the lengths
        (Higham 2002, section 3.1); the factors, v and the sum add a few. Three such errors can
        add up: those of both arcs in the search, and that of `reduced`.
        """
        largest = 2 * np.sqrt(gains.source_norms) * np.sqrt(gains.target_norms.max())
        size = (gains.width + 4) * largest + 2 * np.abs(self.v).max()
        return 4 * (size * _ROUGH.eps / 2 + 4 * gains.width * float(_ROUGH.tiny))
