"""A scene as clip art: flat colours inside bold, even outlines."""

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.samples.donuts import contours
from dacli.samples.donuts.colour import lay, mix, palette, pick, to_image
from dacli.samples.donuts.light import lighting, table_shadow
from dacli.samples.donuts.marks import trace
from dacli.samples.donuts.noise import RING_ANGLES, ramp
from dacli.samples.donuts.scene import Scene
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Curves

_GROUNDS = palette("ffffff ffe14d 5fd4f5 8be8a8 ffb0cf c9b2ff ff9d6b fff1c9")
_DOUGHS = palette("f7bd62 f2ad4e fbcf85")
_ICINGS = palette("ff6fae ff8fc4 8a4b2a 7fe0ff b783ff fff7e8 9be564")
_TOPPINGS = palette("ffffff ffe600 00c2ff ff3d54 3ddc6b")
_OUTLINES = palette("111111 2e160c 1d1a3d")
_WHITE = palette("ffffff")[0]
_TURN = RING_ANGLES[None, ::2]


def cartoon(scene: Scene, rng: np.random.Generator) -> Image.Image:
    """Colour the scene in."""
    torus = scene.torus
    ink, boldness = pick(rng, _OUTLINES), rng.uniform(1.6, 2.8)
    picture = _ground(scene, rng)
    if scene.plate_radius:
        _stroke(picture, contours.plate_rims(torus, scene.plate_radius, _TURN), ink, 1.1)
    _fill_donut(picture, scene, rng)
    if scene.icing:
        _stroke(picture, contours.icing_edges(torus, scene.icing, RING_ANGLES[None]), ink, 1.2)
    else:
        _stroke(picture, contours.hole_rim(torus, _TURN), ink, 1.2)
    for topping in filter(None, (scene.drizzle, scene.sprinkles)):
        radius = rng.uniform(1.4, 2.0)
        _stroke(picture, topping, ink, radius + 0.9)
        _stroke(picture, topping, rng.permutation(_TOPPINGS)[:, :, 0].T, radius)
    _stroke(picture, contours.silhouette(torus, _TURN), ink, boldness)
    return to_image(picture)


def _ground(scene: Scene, rng: np.random.Generator) -> Array:
    """Return one colour, or a burst of rays, under the plate and a hard shadow."""
    rays = np.zeros(HEIGHT * WIDTH, dtype=np.float32)
    if rng.random() < 0.35:
        row, column = np.indices((HEIGHT, WIDTH), dtype=np.float32).reshape(2, -1)
        right, down = column - scene.torus.camera.column, row - scene.torus.camera.row
        count = int(rng.integers(8, 16))
        rays = ramp(0.5 + np.sin(count * np.arctan2(down, right)) * np.hypot(right, down) / count)
    picture = mix(pick(rng, _GROUNDS), _WHITE, 0.45 * rays)
    x, y = (part.ravel() for part in scene.torus.table_under_pixels())
    if scene.plate_radius:
        picture[:, x * x + y * y < scene.plate_radius**2] = _WHITE
    return picture * (1 - 0.2 * _hard_edge(table_shadow(scene, rng, x, y), 0.4))


def _fill_donut(picture: Array, scene: Scene, rng: np.random.Generator) -> None:
    """Fill in dough and icing, each in one light and one dark tone, and a glint."""
    surface = scene.torus.surface()
    iced = scene.iced(surface)
    diffuse, shine = lighting(scene, surface.around, surface.across)
    colour = mix(pick(rng, _DOUGHS), pick(rng, _ICINGS), iced)
    colour *= 0.82 + 0.18 * _hard_edge(diffuse, 0.45)
    colour = mix(colour, _WHITE, 0.7 * iced * _hard_edge(shine, 0.7))
    lay(picture, surface.pixels, colour, surface.coverage)


def _hard_edge(value: Array, threshold: float) -> Array:
    return ramp(0.5 + 20 * (value - threshold))


def _stroke(picture: Array, curves: Curves, colours: Array, radius: float) -> None:
    """Draw even lines, which take the columns of `colours` in turn."""
    opacity, line = trace(curves, radius)
    covered = np.flatnonzero(opacity)
    lay(picture, covered, colours.take(line[covered], axis=1, mode="wrap"), opacity[covered])
