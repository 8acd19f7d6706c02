"""A scene in chalk on a badly wiped blackboard."""

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.samples.donuts.colour import lay, mix, palette, pick, to_image
from dacli.samples.donuts.light import lighting
from dacli.samples.donuts.noise import clouds, ramp
from dacli.samples.donuts.scene import Scene
from dacli.samples.donuts.sketch import Pen, draw_freehand
from dacli.samples.donuts.torus import HEIGHT, WIDTH

_BOARDS = palette("1f2223 23392f 2b4638 2a2f38 181818")
_DOUGH_CHALKS = palette("f2cf8d f5b97a f7e6a6")
_ICING_CHALKS = palette("f7a3c3 9fd8f2 b9eab0 d3b5f2 f4f1ea")
_WHITE_CHALK = palette("f4f1ea")[0]


def chalk(scene: Scene, rng: np.random.Generator) -> Image.Image:
    """Draw the scene in white, most often over coloured chalk."""
    picture = _board(rng)
    # Chalk sticks to the raised specks of the board only.
    tooth = ramp(0.85 + 0.3 * clouds(rng, (HEIGHT, WIDTH), 1.6, 1.6).ravel())
    if rng.random() < 0.75:
        _rub_in(picture, scene, tooth, rng)
    stick = Pen(
        radius=rng.uniform(1.3, 2.1),
        darkness=rng.uniform(0.85, 1.0),
        grain=rng.uniform(0.1, 0.3),
        wobble=rng.uniform(0.5, 0.9),
        passes=int(rng.integers(1, 3)),
        lift_below=rng.uniform(-2.6, -1.8),
    )
    lines = 1 - np.asarray(draw_freehand(scene, stick, rng), dtype=np.float32).ravel() / 255
    return to_image(mix(picture, _WHITE_CHALK, lines * tooth))


def _board(rng: np.random.Generator) -> Array:
    wiped = ramp(0.3 + 0.5 * clouds(rng, (HEIGHT, WIDTH), 45, 80))
    streaks = 1 + 0.35 * clouds(rng, (HEIGHT, WIDTH), 3, 60)
    dust = 0.03 * rng.random((HEIGHT, WIDTH), dtype=np.float32)
    haze = rng.uniform(0.06, 0.18) * wiped * streaks + dust
    return mix(pick(rng, _BOARDS), _WHITE_CHALK, haze.ravel())


def _rub_in(picture: Array, scene: Scene, tooth: Array, rng: np.random.Generator) -> None:
    """Scribble colour over the donut, pressing harder where the light falls."""
    surface = scene.torus.surface()
    row, column = np.divmod(surface.pixels, WIDTH)
    heading, pitch = rng.uniform(0.5, 1.2), rng.uniform(0.9, 1.4)
    waver = clouds(rng, (HEIGHT, WIDTH), 12, 12).take(surface.pixels)
    scribble = np.sin(pitch * (column * np.cos(heading) + row * np.sin(heading)) + waver)
    diffuse, _ = lighting(scene, surface.around, surface.across)
    pressure = rng.uniform(0.3, 0.55) * (0.4 + 0.6 * diffuse) * (0.75 + 0.25 * scribble)
    colour = mix(pick(rng, _DOUGH_CHALKS), pick(rng, _ICING_CHALKS), scene.iced(surface))
    lay(picture, surface.pixels, colour, surface.coverage * pressure * tooth.take(surface.pixels))
