"""A scene as a shaded painting on canvas."""

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.samples.donuts.backdrop import paint_backdrop
from dacli.samples.donuts.colour import lay, mix, palette, pick, to_image
from dacli.samples.donuts.light import lighting
from dacli.samples.donuts.marks import trace
from dacli.samples.donuts.noise import TURN, clouds, ramp
from dacli.samples.donuts.scene import Scene
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Curves, Surface

_CRUSTS = palette("dd9a45 d58a3a e3a957 cf8540 e0a04e")
_PALE_DOUGH = palette("f8dfa4")[0]
_ICINGS = palette("f78fb3 f9a8c4 ee6f9c 6b3a22 55301f 7a4527 fbf1e0 8fd8cc b99be0 f9dc6b 86c5f0")
_SPRINKLES = palette("ffffff ffd93d 3fb8f0 f0435a 5fd068 ff9838 a678e8")
_DARK_DRIZZLE, _LIGHT_DRIZZLE = palette("5a2f1b fff6e6")
_SHADE_TINT = palette("8c5e66")[0]
_HIGHLIGHT = palette("fffdf5")[0]


def paint(scene: Scene, rng: np.random.Generator) -> Image.Image:
    """Paint the scene."""
    picture = paint_backdrop(scene, rng)
    surface = scene.torus.surface()
    icing_colour = pick(rng, _ICINGS)
    donut = _donut_colours(scene, surface, icing_colour, rng)
    lay(picture, surface.pixels, donut, surface.coverage)
    _soften(picture, surface.overlap)

    if scene.drizzle:
        on_dark = scene.icing is not None and icing_colour.mean() < 0.68
        colour = _LIGHT_DRIZZLE if on_dark else _DARK_DRIZZLE
        _pipe(picture, scene.drizzle, colour, radius=rng.uniform(1.1, 1.7))
    if scene.sprinkles:
        kinds = rng.permutation(_SPRINKLES)[: rng.choice([2, 4, 7, 7])]
        colours = rng.choice(kinds, len(scene.sprinkles.visible))[:, :, 0].T
        _pipe(picture, scene.sprinkles, colours, radius=rng.uniform(1.2, 1.7))
    return _on_canvas(picture, rng)


def _donut_colours(
    scene: Scene, surface: Surface, icing_colour: Array, rng: np.random.Generator
) -> Array:
    around, across = surface.around, surface.across
    strokes = _strokes_along_ring(surface, rng)
    # Frying leaves a pale band where the dough floated.
    band = np.exp(-(((across + 0.12 + 0.05 * strokes) / 0.27) ** 2))
    colour = mix(pick(rng, _CRUSTS), _PALE_DOUGH, ramp(0.75 * band + 0.07 * strokes))
    gloss: Array | float = 0.22
    slope = across + 0.05 * strokes

    if scene.icing:
        from_outer, from_inner = scene.icing.insets(surface, scene.torus.tube_radius)
        inset = np.minimum(from_outer, from_inner)
        iced = ramp(inset / 1.3 + 0.5)
        colour = mix(colour * (1 - 0.3 * ramp(1 + inset / 3.5)), icing_colour, iced)
        gloss = 0.12 + rng.uniform(0.4, 0.7) * iced
        # The icing is thick, so its surface curls down at the edge.
        slope += 0.7 * np.sign(from_outer - from_inner) * iced * ramp(1 - inset / 3.5)

    diffuse, shine = lighting(scene, around + 0.03 * strokes, slope)
    colour = colour * mix(_SHADE_TINT, np.float32(1.06) * _HIGHLIGHT, diffuse)
    colour *= 1 + rng.uniform(0.01, 0.03) * strokes
    return mix(colour, _HIGHLIGHT, gloss * shine)


def _strokes_along_ring(surface: Surface, rng: np.random.Generator) -> Array:
    """Return brush marks that follow the form, as a painter's do."""
    rows, columns = 128, 256
    marks = clouds(rng, (rows, columns), tall=3, wide=11)
    row = ((surface.across / TURN + 0.25) * (rows - 1)).astype(np.intp)
    # The seam lies at the back, where it is least seen.
    column = ((surface.around / TURN + 0.75) * columns).astype(np.intp) % columns
    return marks.take(row * columns + column)


def _pipe(picture: Array, curves: Curves, colours: Array, radius: float) -> None:
    """Paint raised lines with a shadow and a glint; `colours` has one column for each line."""
    opacity, line = trace(curves, radius)
    picture[:, WIDTH:] *= 1 - 0.3 * opacity[:-WIDTH]
    covered = np.flatnonzero(opacity)
    upper_edge = ramp(opacity[covered] - opacity[np.maximum(covered - WIDTH, 0)])
    lay(
        picture,
        covered,
        mix(colours[:, line[covered]], _HIGHLIGHT, 0.25 * upper_edge),
        opacity[covered],
    )


def _soften(picture: Array, pixels: Array) -> None:
    """Blend pixels with their neighbours, against the stair steps of an edge."""
    neighbours = pixels + np.array([[0], [0], [-1], [1], [-WIDTH], [WIDTH]])
    picture[:, pixels] = picture.take(neighbours, axis=1, mode="clip").mean(axis=1)


def _on_canvas(picture: Array, rng: np.random.Generator) -> Image.Image:
    """Let the weave of the canvas show through the paint."""
    pitch = rng.uniform(1.5, 2.1)
    weft, warp = (np.sin(pitch * np.arange(count, dtype=np.float32)) for count in (HEIGHT, WIDTH))
    tooth = rng.random((HEIGHT, WIDTH), dtype=np.float32) - 0.5
    weave = 1 + rng.uniform(0.008, 0.03) * (weft[:, None] * warp + 1.5 * tooth)
    return to_image(picture * weave.ravel())
