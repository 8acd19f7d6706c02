"""A kernel too large to keep, and a sample of it that stands in for it between passes."""

import math
from itertools import count

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.dense import ROW_TOP, DenseEntries
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.sparse import Piece, SparseEntries, joined, listed, places_from
from dacli.numerics.transport.tiles import cached_rows

_ENTRIES_PER_POINT = 100
_MOST_ENTRIES = 10_000_000
_NUMBERS_PER_ENTRY = 8
"""The memory that a drawn entry takes at most, in numbers of the kernel's type."""
_GROUPS_PER_ENTRY = 3
_THIN_SHARE = 0.25
"""Of the mean number of entries in a column."""
_SENDERS = 4
_DRAWS = 1 << 19
_DRAW_STRIDE = 324_031


class TiledEntries(DenseEntries):
    """Each use is a pass over the gains; the first also draws the sample.

    It is only ever scaled by equal columns, since the next pass can absorb any others for free.
    """

    def __init__(
        self, gains: Gains, eps: float, potentials: Array, rng: np.random.Generator
    ) -> None:
        super().__init__(gains, eps, potentials, kept=False)
        height, width = self.shape
        self.dtype = np.dtype(np.float64)  # Of the sums, so that no further pass has to check them.
        self._rng = rng
        self._logged = np.full(height, np.nan)
        self._pieces: dict[int, Piece] = {}
        wanted = max(min(_ENTRIES_PER_POINT * (height + width), _MOST_ENTRIES) // height, 4)
        gains.require(_NUMBERS_PER_ENTRY * wanted * height)
        self._wanted, self._groups = wanted, _prime_from(_GROUPS_PER_ENTRY * wanted)
        draws = _DRAWS + cached_rows(self.shape)[0].stop * width
        self._boosts = 1 / (1 - rng.random(draws, np.float32))

    @property
    def tops(self) -> Array:
        if np.isnan(self._logged[0]):
            list(self._on_bands(lambda rows, band: None))
        return super().tops

    def logged(self, columns: Array) -> Array:
        return self._logged * columns[0]

    def take_sample(
        self, masses: Array, rows: Array, row_sums: Array, column_sums: Array
    ) -> SparseEntries:
        """Hand over the sample, given the true sums K 1 and K' rows."""
        matrix = joined([self._pieces.pop(row) for row in sorted(self._pieces)], self.shape)
        # An outlier's column could never gain mass in the sample, so random rows send it the rest.
        counts = np.bincount(matrix.indices, minlength=self.shape[1])
        missed = column_sums - rows @ matrix
        is_thin = (counts < _THIN_SHARE * counts.mean()) & (missed > 0)
        thin = np.flatnonzero(is_thin).repeat(_SENDERS)
        senders = self._rng.choice(len(rows), len(thin), p=masses)
        places = senders.astype(np.int32), thin.astype(np.int32)
        matrix += type(matrix)((missed[thin] / _SENDERS / rows[senders], places), self.shape)
        matrix.data *= (row_sums / matrix.sum(axis=1)).repeat(np.diff(matrix.indptr))
        return SparseEntries(matrix, self.favourites, self.tops, 0.0)

    def release(self) -> None:
        self._pieces.clear()

    def _exponentiate(self, first_row: int, tile: Array) -> None:
        place = slice(first_row, first_row + len(tile))
        if not np.isnan(self._logged[first_row]):
            return super()._exponentiate(first_row, tile)
        logs = tile - ROW_TOP
        super()._exponentiate(first_row, tile)
        self._logged[place] = np.vecdot(tile, logs)
        self._pieces[first_row] = self._drawn(first_row, tile, logs)

    def _drawn(self, first_row: int, tile: Array, room: Array) -> Piece:
        """Priority sampling (Duffield, Lund and Thorup 2007), whose sums have no bias.

        An entry is drawn if entry / uniform exceeds its row's bar, and then counts for at least
        that bar. So large entries are exact, and a few small ones stand for the others.
        """
        height, width = tile.shape
        start = first_row * _DRAW_STRIDE % _DRAWS
        boosts = self._boosts[start : start + tile.size].reshape(tile.shape)
        priorities = np.multiply(tile, boosts, out=room)
        bars = np.zeros((height, 1), tile.dtype)
        if width > self._groups:
            # The best of each group give nearly the bar that sorting the whole row would.
            grouped = priorities[:, : width - width % self._groups]
            best = grouped.reshape(height, -1, self._groups).max(axis=1)
            bars[:, 0] = np.partition(best, -self._wanted - 1, axis=1)[:, -self._wanted - 1]
        places = places_from(priorities, np.nextafter(bars, np.inf))
        counts, columns = listed(places, tile.shape)
        return Piece(counts, columns, np.maximum(tile.take(places), bars.repeat(counts)))


def _prime_from(least: int) -> int:
    """With a prime number of groups, points that come in a cycle of classes fill them all."""
    return next(n for n in count(least) if all(n % f for f in range(2, math.isqrt(n) + 1)))
