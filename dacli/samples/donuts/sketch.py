"""A scene as a line drawing in pencil or ink on white paper."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.samples.donuts import contours
from dacli.samples.donuts.marks import dabs
from dacli.samples.donuts.noise import TURN, profile_at, ramp, tremor
from dacli.samples.donuts.scene import Scene
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Curves


@dataclass(frozen=True, kw_only=True)
class Pen:
    """A tool and the hand that holds it."""

    radius: float
    darkness: float
    grain: float
    """How much of the mark the paper's tooth takes away."""
    wobble: float
    passes: int
    """How often a main line is gone over."""
    lift_below: float
    """The pen leaves the paper where its pressure, in deviations, falls below this."""


class Sheet:
    """Paper that collects the strokes of one pen."""

    def __init__(self, pen: Pen, rng: np.random.Generator) -> None:
        self._pen = pen
        self._rng = rng
        self._white = np.ones(HEIGHT * WIDTH, dtype=np.float32)

    def line(self, curves: Curves, weight: float = 1.0) -> None:
        """Draw long lines freehand: wobbling, swelling, breaking off, gone over again."""
        pen = self._pen
        for repeat in range(pen.passes):
            shape = curves.column.shape
            sideways, downward, pressure = tremor(
                self._rng, (3 * shape[0], shape[1]), period=38
            ).reshape(3, *shape)
            stray = pen.wobble * (1 + 0.9 * repeat)
            contact = ramp(2.5 * (pressure - pen.lift_below - 0.5 * repeat))
            self._stamp(
                Curves(
                    curves.column + stray * sideways,
                    curves.row + stray * downward,
                    curves.visible & (contact > 0),
                ),
                radius=pen.radius * weight * (1 + 0.25 * pressure.clip(-2, 2)) / (1 + 0.5 * repeat),
                strength=contact / (1 + 0.4 * repeat),
            )

    def flicks(self, curves: Curves, radius: float, strength: float) -> None:
        """Draw short strokes that thin out towards their end."""
        strokes, points = curves.column.shape
        taper = np.linspace(1, 0.6, points)
        self._stamp(curves, radius * taper, strength * self._rng.uniform(0.65, 1, (strokes, 1)))

    def outlined(self, curves: Curves, radius: float) -> None:
        """Draw the outline of thick strokes, covering what lies under them."""
        self._stamp(curves, radius, np.ones(1))
        pixels, coverage, _ = dabs(curves, radius - 0.9)
        np.maximum.at(self._white, pixels, coverage)

    def picture(self) -> Image.Image:
        tooth = self._rng.random(self._white.size, dtype=np.float32)
        ink = (1 - self._white) * (1 - self._pen.grain * tooth)
        return Image.fromarray((255.5 - 255 * ink).astype(np.uint8).reshape(HEIGHT, WIDTH))

    def _stamp(self, curves: Curves, radius: Array | float, strength: Array) -> None:
        pixels, coverage, points = dabs(curves, radius)
        strengths = np.broadcast_to(strength, curves.visible.shape).astype(np.float32).take(points)
        # Dabs of one pass do not darken each other; separate passes do.
        ink = np.zeros_like(self._white)
        np.maximum.at(ink, pixels, coverage * strengths)
        self._white *= 1 - self._pen.darkness * ink


def sketch(scene: Scene, rng: np.random.Generator) -> Image.Image:
    """Draw the scene in pencil or ink."""
    return draw_freehand(scene, _random_pen(rng), rng)


def draw_freehand(scene: Scene, pen: Pen, rng: np.random.Generator) -> Image.Image:
    """Draw the scene with this pen, dark on white."""
    torus = scene.torus
    sheet = Sheet(pen, rng)

    sheet.line(contours.silhouette(torus, _loop(rng, 620)))
    if scene.icing:
        sheet.line(contours.icing_edges(torus, scene.icing, _loop(rng, 800)), weight=0.75)
    else:
        sheet.line(contours.hole_rim(torus, _loop(rng, 400)), weight=0.6)
    if scene.drizzle:
        sheet.outlined(scene.drizzle, radius=rng.uniform(1.8, 2.4))
    if scene.sprinkles and rng.random() < 0.45:
        sheet.outlined(scene.sprinkles, radius=rng.uniform(1.7, 2.2))
    elif scene.sprinkles:
        sheet.flicks(scene.sprinkles, radius=rng.uniform(0.9, 1.4), strength=1)
    if not scene.icing or rng.random() < 0.7:
        sheet.flicks(_dough_hatching(scene, rng), radius=0.35 + 0.2 * pen.radius, strength=0.8)
    if rng.random() < 0.5:
        sheet.flicks(_shadow_hatching(scene, rng), radius=0.35 + 0.2 * pen.radius, strength=0.8)
    if scene.plate_radius:
        sheet.line(contours.plate_rims(torus, scene.plate_radius, _loop(rng, 800)), weight=0.6)
    elif scene.table_edge:
        x = np.linspace(-1, 1, 300)[None] * rng.uniform(0.36, 0.48) * WIDTH
        sheet.line(torus.on_table(x, np.full_like(x, scene.table_edge)), weight=0.6)
    return sheet.picture()


def _random_pen(rng: np.random.Generator) -> Pen:
    if rng.random() < 0.5:
        return Pen(
            radius=rng.uniform(0.6, 1.1),
            darkness=rng.uniform(0.65, 0.9),
            grain=rng.uniform(0.25, 0.5),
            wobble=rng.uniform(0.4, 0.8),
            passes=int(rng.integers(2, 4)),
            lift_below=rng.uniform(-2.2, -1.4),
        )
    return Pen(
        radius=rng.uniform(0.7, 1.6),
        darkness=rng.uniform(0.88, 1.0),
        grain=0.04,
        wobble=rng.uniform(0.3, 0.7),
        passes=1 if rng.random() < 0.7 else 2,
        lift_below=rng.uniform(-2.8, -1.5),
    )


def _loop(rng: np.random.Generator, points: int) -> Array:
    """Return the angles of one turn that overshoots its start, as a hand does."""
    return np.linspace(0, 1.03 * TURN, points, dtype=np.float32)[None] + rng.uniform(0, TURN)


def _dough_hatching(scene: Scene, rng: np.random.Generator) -> Curves:
    """Return strokes that climb the shaded side of the dough and the shaded wall of the hole."""
    outside = int(rng.integers(26, 56))
    inside = outside // 4
    spread = np.concatenate([np.linspace(-1, 1, outside), np.linspace(-1, 1, inside)])[:, None]
    spread += rng.normal(0, 0.3 / outside, spread.shape)
    in_hole = np.arange(outside + inside)[:, None] >= outside
    around = scene.light_bearing + np.where(in_hole, 0, np.pi) + rng.uniform(1.4, 2.3) * spread
    height = (1.1 - 0.8 * spread**2) * rng.uniform(0.7, 1.1, spread.shape)
    if scene.icing:
        icing_edge = np.where(
            in_hole,
            np.pi - profile_at(scene.icing.inner, around),
            profile_at(scene.icing.outer, around),
        )
        height = np.minimum(height, icing_edge - 0.08)
    along = np.linspace(0, 1, 44)
    across = -1.0 + (height + 1.0) * along
    around = around + rng.uniform(-0.3, 0.3) * (along - 1)
    return scene.torus.on_surface(around, np.where(in_hole, np.pi - across, across))


def _shadow_hatching(scene: Scene, rng: np.random.Generator) -> Curves:
    """Return parallel strokes across the donut's shadow on the table."""
    torus = scene.torus
    radius = torus.ring_radius + 0.8 * torus.tube_radius
    offset = rng.uniform(0.5, 0.9) * torus.tube_radius
    level = np.linspace(-0.97, 0.97, rng.integers(18, 34))[:, None]
    half_length = np.sqrt(1 - level**2) * rng.uniform(0.92, 1.08, level.shape)
    x = radius * half_length * np.linspace(-1, 1, 130)
    y = radius * level + rng.normal(0, 0.015, level.shape) * x
    bearing = scene.light_bearing
    return torus.on_table(x - offset * np.cos(bearing), y - offset * np.sin(bearing))
