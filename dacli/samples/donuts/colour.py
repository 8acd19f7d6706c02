"""Colours as (3, 1) columns in [0, 1], which broadcast against (3, pixels) pictures."""

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import ramp
from dacli.samples.donuts.torus import HEIGHT, WIDTH


def palette(codes: str) -> Array:
    """Return (colours, 3, 1) from hexadecimal codes separated by spaces."""
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3, 1) / np.float32(255)


def pick(rng: np.random.Generator, colours: Array) -> Array:
    """Return one of the colours, mixed a little differently each time."""
    return rng.choice(colours) * (0.95 + 0.08 * rng.random((3, 1), dtype=np.float32))


def mix(under: Array, over: Array, share: Array | float) -> Array:
    """Lay `share` of one colour over another."""
    return under + (over - under) * share


def lay(picture: Array, pixels: Array, colours: Array, coverage: Array) -> None:
    """Mix `colours` into some pixels of the picture, in place."""
    for channel, colour in zip(picture, colours, strict=True):
        channel[pixels] = mix(channel.take(pixels), colour, coverage)


def to_image(picture: Array) -> Image.Image:
    levels = (255 * ramp(picture.reshape(3, HEIGHT, WIDTH))).astype(np.uint8)
    return Image.merge("RGB", [Image.fromarray(channel) for channel in levels])
