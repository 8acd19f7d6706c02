"""Everything in a painting but the donut: table, wall, plate and shadow."""

import math

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from dacli.core.arrays import Array
from dacli.samples.donuts.colour import mix, palette, pick
from dacli.samples.donuts.light import table_shadow
from dacli.samples.donuts.noise import clouds, ramp
from dacli.samples.donuts.scene import Scene
from dacli.samples.donuts.torus import HEIGHT, WIDTH

_GROUNDS = palette(
    "8fcfc9 a9d3ee f4cf6e f3b7b4 b9a9dc a8cf9a f0a774 5d9fb5 e9d9b8 3f6d8e c8645a 6fae95 dfe7c0"
)
_PLATES = palette("f6f3ec e6f0f5 f7ecd9 d7e8e2")
_CLOTH_WHITE = palette("fbf7ee")[0]
_SHADOW_TINT = palette("70688f")[0]


def paint_backdrop(scene: Scene, rng: np.random.Generator) -> Array:
    """Return the picture without the donut, as (3, pixels)."""
    x, y = (part.ravel() for part in scene.torus.table_under_pixels())
    camera = scene.torus.camera
    foreshortening = math.sin(camera.elevation)
    table, other = pick(rng, _GROUNDS), pick(rng, _GROUNDS)
    strokes = _brushwork(rng)
    wash = clouds(rng, (HEIGHT, WIDTH), 70, 90).ravel()

    picture = mix(table, other, ramp(0.12 + 0.1 * wash + 0.08 * strokes))
    if rng.random() < 0.3:
        picture = mix(picture, _CLOTH_WHITE, _cloth_pattern(rng, x + 0.7 * strokes, y))
    if scene.table_edge:
        beyond = ramp((y - scene.table_edge) * foreshortening + 0.8 * strokes)
        picture = mix(picture, other * 0.88, beyond)
    if scene.plate_radius:
        picture = _with_plate(picture, scene, scene.plate_radius, x, y, pick(rng, _PLATES))
    picture *= 1 + rng.uniform(0.02, 0.05) * strokes + 0.025 * wash

    shadow = table_shadow(scene, rng, x + 2 * strokes, y)
    return picture * (1 - (1 - _SHADOW_TINT) * shadow)


def _brushwork(rng: np.random.Generator) -> Array:
    """Return the tone, about -2 to 2, of overlapping strokes of a flat brush."""
    count = 170
    middles = rng.random((count, 2)) * (WIDTH, HEIGHT)
    headings = rng.uniform(0, np.pi) + rng.normal(0, rng.uniform(0.1, 0.6), count)
    halves = rng.uniform(10, 32, (count, 1)) * np.stack([np.cos(headings), np.sin(headings)], 1)
    ends = np.hstack([middles - halves, middles + halves]).tolist()
    tones, widths = rng.integers(0, 256, count).tolist(), rng.integers(5, 16, count).tolist()
    layer = Image.new("L", (WIDTH, HEIGHT), 128)
    brush = ImageDraw.Draw(layer)
    for line, tone, width in zip(ends, tones, widths, strict=True):
        brush.line(line, tone, width)
    tone_map = np.asarray(layer.filter(ImageFilter.BoxBlur(1)), dtype=np.float32) / 80 - 1.6
    return (tone_map + 0.3 * clouds(rng, (HEIGHT, WIDTH), 2, 14)).ravel()


def _cloth_pattern(rng: np.random.Generator, x: Array, y: Array) -> Array:
    """Return the share of white in a striped or checked tablecloth."""
    heading, pitch = rng.uniform(0, np.pi), 2 * np.pi / rng.uniform(34, 56)
    cos, sin = pitch * math.cos(heading), pitch * math.sin(heading)
    phases = [x * cos + y * sin, y * cos - x * sin][: rng.integers(1, 3)]
    stripes = [ramp(0.5 + 2.5 * np.sin(phase)) for phase in phases]
    return rng.uniform(0.45, 0.8) * np.mean(stripes, axis=0)


def _with_plate(
    picture: Array, scene: Scene, radius: float, x: Array, y: Array, colour: Array
) -> Array:
    foreshortening = math.sin(scene.torus.camera.elevation)
    cos, sin = math.cos(scene.light_bearing), math.sin(scene.light_bearing)
    distance = np.sqrt(x * x + y * y) + 1e-3
    shadow_distance = np.sqrt((x + 4 * cos) ** 2 + (y + 3 / foreshortening) ** 2)
    picture = picture * (1 - 0.28 * ramp((radius + 3 - shadow_distance) / 6))
    slope = ramp(1 - np.abs(distance / radius - 0.8) / 0.07)
    glaze = colour * (1 - slope * (0.08 + 0.07 * (x * cos + y * sin) / distance))
    # The rim is foreshortened at the front and the back, but its soft edge must stay a pixel wide.
    units_per_pixel = np.sqrt(x * x + (y / foreshortening) ** 2) / distance + 1e-3
    return mix(picture, glaze, ramp((radius - distance) / units_per_pixel))
