"""An uneven, slightly flattened torus under an orthographic camera.

Lengths are pixels. In the torus's frame x points right, y away and z up from the middle of the
hole. A point of the surface has two angles: `around` the ring, and `across` the tube (0 outermost,
pi/2 on top, pi facing the hole). The solid is treated as a chain of overlapping balls, which makes
rays cheap and lets both radii vary. Flattening is left to the camera: a flattened torus looks like
a round one seen from a little higher, in a picture squeezed vertically.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import TURN, profile_at, ramp

WIDTH, HEIGHT = 256, 168

Vectors = tuple[Array, Array, Array]


@dataclass(frozen=True, kw_only=True)
class Camera:
    """Maps the torus's frame to the picture. Angles are in radians."""

    elevation: float
    roll: float
    column: float
    row: float
    flatness: float
    """The height of the tube as a share of its width."""

    @cached_property
    def squeeze(self) -> float:
        return math.hypot(math.sin(self.elevation), self.flatness * math.cos(self.elevation))

    @cached_property
    def tilt(self) -> tuple[float, float]:
        """Sine and cosine of the elevation from which the round torus is seen."""
        return (
            math.sin(self.elevation) / self.squeeze,
            self.flatness * math.cos(self.elevation) / self.squeeze,
        )

    def to_view(self, x: Array, y: Array, z: Array) -> Vectors:
        """Return the coordinates right, up and towards the camera."""
        sin, cos = self.tilt
        return x, y * sin + z * cos, z * sin - y * cos

    def from_view(self, right: Array, up: Array, near: Array) -> Vectors:
        sin, cos = self.tilt
        return right, up * sin - near * cos, up * cos + near * sin

    def to_pixels(self, right: Array, up: Array) -> tuple[Array, Array]:
        """Return the column and the row."""
        sin, cos = math.sin(self.roll), math.cos(self.roll)
        up = up * self.squeeze
        return self.column + right * cos - up * sin, self.row - right * sin - up * cos

    def from_pixels(self, column: Array, row: Array) -> tuple[Array, Array]:
        sin, cos = math.sin(self.roll), math.cos(self.roll)
        right, up = column - self.column, self.row - row
        return right * cos + up * sin, (up * cos - right * sin) / self.squeeze


@dataclass(frozen=True)
class Curves:
    """Lines in the picture, as arrays of (lines, points)."""

    column: Array
    row: Array
    visible: Array


@dataclass(frozen=True)
class Surface:
    """What the camera sees of the torus, one entry for each pixel that it touches."""

    pixels: Array
    """Positions in the flattened picture."""
    coverage: Array
    around: Array
    across: Array
    overlap: Array
    """The pixels on either side of where the near part of the ring passes before the far part."""


@dataclass(frozen=True)
class Torus:
    """A torus in front of a camera."""

    ring: Array
    """Profile of the distance from the middle of the hole to the middle of the tube."""
    tube: Array
    """Profile of the tube's radius."""
    camera: Camera

    @cached_property
    def ring_radius(self) -> float:
        return float(self.ring.mean())

    @cached_property
    def tube_radius(self) -> float:
        return float(self.tube.mean())

    def surface(self) -> Surface:
        """Cast a ray through every pixel."""
        depth, inset = self._depth_and_inset()
        pixels = np.flatnonzero(inset > -0.5)
        row, column = np.divmod(pixels, WIDTH)
        right, up = self.camera.from_pixels(column.astype(np.float32), row.astype(np.float32))
        x, y, z = self.camera.from_view(right, up, depth.take(pixels))
        around = np.arctan2(y, x)
        outward = np.sqrt(x * x + y * y) - profile_at(self.ring, around)
        # Measured from the top, so that the jump of the angle lies on the hidden underside.
        across = np.pi / 2 - np.arctan2(outward, z)
        step = depth.take(pixels + WIDTH, mode="clip") - depth.take(pixels)
        behind = pixels[step > 0.4 * self.tube_radius]
        overlap = np.concatenate([behind, behind + WIDTH])
        return Surface(pixels, ramp(inset.take(pixels) + 0.5), around, across, overlap)

    def on_surface(self, around: Array, across: Array) -> Curves:
        """Project lines that lie on the torus."""
        tube = profile_at(self.tube, around)
        distance = profile_at(self.ring, around) + tube * np.cos(across)
        return self._project(
            distance * np.cos(around), distance * np.sin(around), tube * np.sin(across)
        )

    def on_table(self, x: Array, y: Array) -> Curves:
        """Project lines that lie on the plane under the torus."""
        return self._project(x, y, np.full_like(x, -self.tube_radius))

    def table_under_pixels(self) -> tuple[Array, Array]:
        """Return x and y of the table at every pixel, as if the torus were not there."""
        right, up = self.camera.from_pixels(
            np.arange(WIDTH, dtype=np.float32), np.arange(HEIGHT, dtype=np.float32)[:, None]
        )
        sin, cos = self.camera.tilt
        return right, (up + self.tube_radius * cos) / sin

    def outline(self, around: Array) -> Array:
        """Return `across` where rays graze the outer side; they graze the hole's side pi on."""
        sin, cos = self.camera.tilt
        return np.arctan(np.sin(around) * (cos / sin))

    def _balls(self, count: int) -> tuple[Array, Array, Array, Array]:
        """Return right, up, near and radius of the balls in the chain."""
        around = np.arange(count, dtype=np.float32) * (TURN / count)
        ring = profile_at(self.ring, around)
        centres = self.camera.to_view(ring * np.cos(around), ring * np.sin(around), 0 * ring)
        return *centres, profile_at(self.tube, around)

    def _project(self, x: Array, y: Array, z: Array) -> Curves:
        right, up, near = self.camera.to_view(*(part.astype(np.float32) for part in (x, y, z)))
        ball_right, ball_up, ball_near, radius = (part[:, None, None] for part in self._balls(32))
        # Slightly smaller balls, or the outline would hide itself wherever the tube swells.
        in_line = (right - ball_right) ** 2 + (up - ball_up) ** 2 < (0.975 * radius) ** 2
        hidden = (in_line & (ball_near > near)).any(axis=0)
        return Curves(*self.camera.to_pixels(right, up), ~hidden)

    def _depth_and_inset(self) -> tuple[Array, Array]:
        """Return, per pixel, how near the surface is and how far inside the outline it lies."""
        right, up, near, radius = self._balls(48)
        reach = int(self.tube.max()) + 2
        window = np.arange(2 * reach + 1, dtype=np.float32)
        column, row = self.camera.to_pixels(right, up)
        lefts, tops = np.rint(column) - reach, np.rint(row) - reach
        right, up, near, radius = (part[:, None, None] for part in (right, up, near, radius))
        # The map from pixels is affine, so each window is the first one moved along.
        corner_right, corner_up = self.camera.from_pixels(lefts[:, None, None], tops[:, None, None])
        step_right, step_up = self.camera.from_pixels(
            window + self.camera.column, window[:, None] + self.camera.row
        )
        chord = radius**2 - (corner_right - right + step_right) ** 2
        chord -= (corner_up - up + step_up) ** 2
        insets = chord / (2 * radius)
        depths = np.where(insets > -0.5, near + np.sqrt(np.abs(chord)), -np.inf)
        return _highest(depths, tops, lefts), _highest(insets, tops, lefts)


def _highest(windows: Array, tops: Array, lefts: Array) -> Array:
    """Lay square windows on the picture and return the highest value at each pixel."""
    side = windows.shape[1]
    # The margin takes the parts of windows, and whole ones, that lie outside the picture.
    padded = np.full((HEIGHT + 2 * side, WIDTH + 2 * side), -np.inf, dtype=np.float32)
    rows = (tops.clip(-side, HEIGHT) + side).astype(int).tolist()
    columns = (lefts.clip(-side, WIDTH) + side).astype(int).tolist()
    for window, row, column in zip(windows, rows, columns, strict=True):
        under = padded[row : row + side, column : column + side]
        np.maximum(under, window, out=under)
    return padded[side:-side, side:-side].ravel()
