"""A cloud of points, read through a centre and a unit so that any scale works."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.parallel import spans, thread_map
from dacli.numerics.transport.tiles import BAND_ENTRIES, map_tiles

_LARGEST_VALUE = 1e300
_MEDIAN_ROWS = 15
_CACHED_ENTRIES = 1 << 16


@dataclass(frozen=True)
class Cloud:
    """Some rows of the caller's matrix, which is never copied whole or written to."""

    points: Array
    bounds: Array
    """(2, features): each feature's least and greatest value."""
    centre: Array
    rows: Array

    @classmethod
    def around_mean(cls, points: Array, name: str) -> "Cloud":
        """Take all rows of `points`, which must be finite."""

        def summarise(features: slice) -> Array:
            block = points[:, features]
            bounds = np.array([block.min(axis=0), block.max(axis=0)], dtype=np.float64)
            usable = (np.abs(bounds) < _LARGEST_VALUE).all(axis=0)
            if not usable.all():
                raise InputError(
                    f"{name} has a NaN, an infinity or a value beyond {_LARGEST_VALUE:g} in "
                    f"column {features.start + usable.argmin() + 1}; remove or replace it"
                )
            # Rounding must not take the mean of a constant feature away from its value.
            return np.vstack([bounds, block.mean(axis=0, dtype=np.float64).clip(*bounds)])

        blocks = spans(points.shape[1], max(BAND_ENTRIES // len(points), 256))
        summary = np.hstack(thread_map(summarise, blocks))
        return cls(points, summary[:2], summary[2], np.arange(len(points)))

    def __len__(self) -> int:
        return len(self.rows)

    def around_median(self, rows: Array) -> "Cloud":
        """Keep `rows`, centred on the first few: no outlier can drag that centre away."""
        sample = np.sort(self.points[rows[:_MEDIAN_ROWS]], axis=0)
        return replace(self, rows=rows, centre=sample[len(sample) // 2].astype(np.float64))

    def centred(self, features: slice, unit: float, dtype: DTypeLike) -> Array:
        """Return some features of all rows, measured from the centre in `unit`."""
        points, centre = self.points[:, features], self.centre[features]
        block = np.empty((len(self), len(centre)), dtype)

        def fill(tile: slice) -> None:
            rows, out = self.rows[tile], block[tile]
            for few in spans(len(rows), _CACHED_ENTRIES // len(centre)):
                moved = points[rows[few]].astype(np.result_type(points, centre), copy=False)
                moved -= centre
                moved *= 1 / unit
                out[few] = moved

        map_tiles(fill, (len(self), len(centre)))
        return block


def common_unit(source: Cloud, target: Cloud) -> float:
    """Return a power of two that no feature's range within one cloud exceeds."""
    within = max(np.ptp(cloud.bounds, axis=0).max() for cloud in (source, target))
    between = np.abs(source.bounds - target.bounds).max()
    # The floors keep the squared gap between the clouds, and the unit's inverse, finite.
    return 2.0 ** math.frexp(max(within, 1e-100 * between, 1 / _LARGEST_VALUE))[1]
