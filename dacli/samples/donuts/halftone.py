"""A scene as a newspaper prints it: dots of one ink, larger where it is darker."""

import math

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.samples.donuts.colour import mix, palette, pick, to_image
from dacli.samples.donuts.light import lighting, table_shadow
from dacli.samples.donuts.marks import trace
from dacli.samples.donuts.noise import TURN, clouds, ramp
from dacli.samples.donuts.scene import Scene
from dacli.samples.donuts.torus import HEIGHT, WIDTH

_PAPERS = palette("efe8d5 e8e4da f3ead0 f0dccb")
_INKS = palette("1c1b1a 1c1b1a 1f2f5c 5c2118")


def halftone(scene: Scene, rng: np.random.Generator) -> Image.Image:
    """Print the scene."""
    darkness = _table_darkness(scene, rng)
    surface = scene.torus.surface()
    iced = scene.iced(surface)
    diffuse, shine = lighting(scene, surface.around, surface.across)
    icing_tone = rng.uniform(0.15, 0.4)
    lightness = (1 - iced) * rng.uniform(0.65, 0.8) + iced * icing_tone
    donut = (1 - lightness * (0.35 + 0.65 * diffuse)) * (1 - 0.8 * iced * shine)
    darkness[surface.pixels] = mix(darkness[surface.pixels], donut, surface.coverage)
    for topping in filter(None, (scene.drizzle, scene.sprinkles)):
        opacity, _ = trace(topping, rng.uniform(1.4, 1.9))
        # Blank paper on icing, solid ink on bare dough.
        darkness += opacity * ((0 if scene.icing else 1) - darkness)
    return to_image(mix(pick(rng, _PAPERS), pick(rng, _INKS), _screened(darkness, rng)))


def _table_darkness(scene: Scene, rng: np.random.Generator) -> Array:
    x, y = (part.ravel() for part in scene.torus.table_under_pixels())
    darkness = np.full_like(x, rng.uniform(0.06, 0.2))
    if scene.table_edge:
        darkness[y > scene.table_edge] += 0.15
    if scene.plate_radius:
        darkness[x * x + y * y < scene.plate_radius**2] = 0.3
        darkness[x * x + y * y < (0.96 * scene.plate_radius) ** 2] = 0
    return darkness + 0.3 * table_shadow(scene, rng, x, y)


def _screened(darkness: Array, rng: np.random.Generator) -> Array:
    """Return the share of ink on each pixel, under a slanted screen of dots."""
    row, column = np.indices((HEIGHT, WIDTH), dtype=np.float32).reshape(2, -1)
    angle, frequency = rng.uniform(0.25, 0.8), TURN / rng.uniform(3.6, 5.2)
    cos, sin = frequency * math.cos(angle), frequency * math.sin(angle)
    screen = 0.5 + (np.cos(column * cos + row * sin) + np.cos(row * cos - column * sin)) / 5
    uneven_inking = 1 + 0.05 * clouds(rng, (HEIGHT, WIDTH), 9, 14).ravel()
    return ramp(0.5 + 3 * (darkness * uneven_inking - screen))
