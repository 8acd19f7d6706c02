"""Smooth randomness: around a ring, along strokes and over a picture."""

import numpy as np
from PIL import Image

from dacli.core.arrays import Array

TURN = 2 * np.pi
_STEPS = 1024
RING_ANGLES = np.arange(_STEPS, dtype=np.float32) * (TURN / _STEPS)
"""A profile is a function of the angle around the ring, tabulated at these angles."""


def profile_at(profile: Array, angle: Array) -> Array:
    """Look up a profile at any angles."""
    return profile.take(np.rint(angle * (_STEPS / TURN)).astype(np.intp), mode="wrap")


def wavy_profile(rng: np.random.Generator, fewest: int, most: int) -> Array:
    """Return a profile of `fewest` to `most` waves per turn, with mean 0 and deviation 1."""
    waves = np.arange(fewest, most + 1, dtype=np.float32)[:, None]
    heights = rng.standard_normal(waves.shape, dtype=np.float32) / waves
    phases = TURN * rng.random(waves.shape, dtype=np.float32)
    profile = (heights * np.sin(waves * RING_ANGLES + phases)).sum(axis=0)
    return profile / profile.std()


def tremor(rng: np.random.Generator, shape: tuple[int, ...], period: int) -> Array:
    """Return noise for (strokes, points) that changes course every `period` points."""
    strokes, points = shape
    knots = rng.standard_normal((strokes, points // period + 2), dtype=np.float32)
    knot, step = np.divmod(np.arange(points), period)
    share = smoothstep(step.astype(np.float32) / period)
    return knots[:, knot] * (1 - share) + knots[:, knot + 1] * share


def clouds(rng: np.random.Generator, shape: tuple[int, ...], tall: float, wide: float) -> Array:
    """Return noise of deviation about 1 whose blots are `tall` by `wide` pixels."""
    height, width = shape
    knots = rng.standard_normal((int(height / tall) + 2, int(width / wide) + 2), dtype=np.float32)
    return np.asarray(Image.fromarray(knots).resize((width, height), Image.Resampling.BICUBIC))


def ramp(value: Array) -> Array:
    """Clip to [0, 1]."""
    return value.clip(0, 1)


def smoothstep(value: Array) -> Array:
    """Rise from 0 at 0 to 1 at 1, with no corner at either end."""
    share = ramp(value)
    return share * share * (3 - 2 * share)
