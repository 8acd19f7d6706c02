"""The Gibbs kernel, kept within the range of float32."""

import math
from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.numerics.transport.gains import Gains
from dacli.numerics.transport.tiles import map_bands, map_tiles

# Natural logarithms, placed so that no product or sum in a sweep leaves float32's e^-87 to e^88.
_ROW_TOP = 35.0
_LEAST_COLUMN = -78.0
_FLOORS = {np.dtype(np.float32): -85.0, np.dtype(np.float64): -120.0}

REACH = 96.0
"""How far offsets may spread before entries that were raised to the floor begin to count."""


@dataclass(frozen=True)
class Scaling:
    """The plan rows[i] * kernel[i, j] * columns[j], whose rows have their right masses."""

    offsets: Array
    """What the potentials have gained since the kernel was built, from 0 to REACH."""
    rows: Array
    row_sums: Array
    """Of kernel[i, j] * columns[j]."""
    columns: Array
    arrivals: Array
    """The plan's column sums."""
    error: float
    objective: float
    """The semi-dual, which the best offsets maximise; comparable within one kernel."""

    @property
    def headroom(self) -> float:
        """How much further the offsets can spread before the kernel has to be built again."""
        return REACH - float(self.offsets.max())

    def improves_on(self, other: "Scaling") -> bool:
        """Judge by the objective, and by its slopes where rounding hides its change."""
        noise = 4 * float(np.finfo(self.columns.dtype).eps) + 1e-13
        gain = self.objective - other.objective
        if abs(gain) > noise:
            return gain > 0
        move = self.offsets - other.offsets
        slopes = 2 / len(move) - self.arrivals - other.arrivals
        return bool(slopes @ (move - move.mean()) > 0) or self.error < other.error


class Kernel:
    """exp(gain / eps + potential of the column), scaled so that all rows have one maximum.

    Entries are raised to a floor, because subnormal numbers are slow.
    """

    def __init__(self, gains: Gains, supply: Array) -> None:
        self.matrix = np.empty(gains.shape, gains.dtype)
        self.shape = gains.shape
        self.supply = supply
        self.demand = 1 / gains.shape[1]
        self.eps = math.inf
        self._absorbed = np.zeros(gains.shape[1])
        self._gains = gains
        self._favourites = np.empty(len(supply), np.intp)

    def build(self, eps: float, potentials: Array) -> Scaling:
        """Fill the kernel and return its plan; `potentials` are in the units of the gains."""
        self.eps, self._absorbed = eps, potentials - potentials.mean()
        absorbed = (self._absorbed / eps).astype(self.matrix.dtype)
        floor = _FLOORS[self.matrix.dtype]

        def fill(rows: slice) -> None:
            tile = self._gains.tile(rows, 1 / eps, out=self.matrix[rows])
            tile += absorbed
            favourites = self._favourites[rows] = tile.argmax(axis=1)
            tile -= tile[np.arange(len(tile)), favourites, None] - _ROW_TOP
            np.exp(tile.clip(floor, _ROW_TOP, out=tile), out=tile)

        map_tiles(fill, self.shape)
        return self.scale(np.zeros(self.shape[1]))

    def scale(self, offsets: Array) -> Scaling:
        """Return the plan of these offsets, cut down to REACH."""
        offsets = np.minimum(offsets - offsets.min(), REACH)
        columns = np.exp(offsets + _LEAST_COLUMN).astype(self.matrix.dtype)
        row_sums, column_sums = self._sweep(columns, self.supply, np.divide)
        arrivals = np.maximum(column_sums * columns, self.demand * math.exp(-REACH))
        return Scaling(
            offsets=offsets,
            rows=self.supply / row_sums,
            row_sums=row_sums,
            columns=columns,
            arrivals=arrivals,
            error=float(np.abs(arrivals - self.demand).sum()),
            objective=float(offsets.mean() - self.supply @ np.log(row_sums)),
        )

    def potentials(self, plan: Scaling) -> Array:
        """Return the target's potentials in this plan."""
        return self._absorbed + self.eps * plan.offsets

    def round_trip(self, plan: Scaling, values: Array) -> Array:
        """Return P' diag(1 / supply) P values, for values of at most one in size."""
        scaled = (plan.columns * values).astype(self.matrix.dtype)
        return plan.columns * self._sweep(scaled, plan.rows / plan.row_sums, np.multiply)[1]

    def returning_share(self, plan: Scaling) -> Array:
        """Estimate the diagonal of the round trip, as a share of each column's arrivals."""
        shares = math.exp(_ROW_TOP) / plan.row_sums * plan.columns[self._favourites]
        return np.bincount(self._favourites, self.supply * shares**2, self.shape[1]) / plan.arrivals

    def _sweep(self, columns: Array, weights: Array, combine: np.ufunc) -> tuple[Array, Array]:
        """Return s = K columns and K' combine(weights, s), reading K from memory only once."""
        row_sums = np.empty(self.shape[0])

        def sweep(tiles: list[slice]) -> Array:
            column_sums = np.zeros(len(columns))
            for rows in tiles:
                tile = self.matrix[rows]
                sums = row_sums[rows] = np.dot(tile, columns)
                column_sums += np.dot(combine(weights[rows], sums).astype(tile.dtype), tile)
            return column_sums

        return row_sums, np.sum(map_bands(sweep, self.shape), axis=0)
