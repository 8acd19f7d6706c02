"""What a picture shows, whatever its style: a donut, its toppings and its setting."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import RING_ANGLES, TURN, profile_at, wavy_profile
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Camera, Curves, Torus


@dataclass(frozen=True)
class Icing:
    """Profiles of the two angles across the tube between which the icing lies."""

    outer: Array
    inner: Array


@dataclass(frozen=True, kw_only=True)
class Scene:
    """One donut on a table. None stands for what the scene lacks."""

    torus: Torus
    icing: Icing | None
    sprinkles: Curves | None
    drizzle: Curves | None
    light_bearing: float
    """The angle around the ring from which the light comes."""
    plate_radius: float | None
    table_edge: float | None
    """How far behind the donut's middle the table ends."""


def random_scene(rng: np.random.Generator, elevation: float) -> Scene:
    """Draw a scene. No choice depends on `elevation`, which only places the camera."""
    torus = _random_torus(rng, elevation)
    radius = torus.ring_radius + torus.tube_radius
    icing = _random_icing(rng) if rng.random() < 0.88 else None
    topping = rng.random()
    return Scene(
        torus=torus,
        icing=icing,
        sprinkles=_sprinkles(rng, torus, icing) if icing and topping < 0.65 else None,
        drizzle=_drizzle(rng, torus) if topping > 0.78 else None,
        light_bearing=-np.pi / 2 + float(rng.choice([-1, 1])) * rng.uniform(0.7, 1.7),
        plate_radius=radius * rng.uniform(1.2, 1.5) if rng.random() < 0.25 else None,
        table_edge=radius * rng.uniform(1.0, 2.2) if rng.random() < 0.4 else None,
    )


def _random_torus(rng: np.random.Generator, elevation: float) -> Torus:
    radius = rng.uniform(56, 78)
    tube = radius * rng.uniform(0.31, 0.385)
    camera = Camera(
        elevation=elevation,
        roll=rng.normal(0, 0.09),
        column=WIDTH / 2 + rng.uniform(-16, 16),
        row=HEIGHT / 2 + rng.uniform(-1, 1) * (HEIGHT / 2 - 3 - radius) * 0.6,
        flatness=rng.uniform(0.85, 1.0),
    )
    return Torus(
        ring=(radius - tube) * (1 + rng.uniform(0.005, 0.02) * wavy_profile(rng, 2, 4)),
        tube=tube * (1 + rng.uniform(0.01, 0.035) * wavy_profile(rng, 1, 4)),
        camera=camera,
    )


def _random_icing(rng: np.random.Generator) -> Icing:
    count = rng.integers(7, 14)
    places = (np.arange(count) + rng.uniform(-0.3, 0.3, count) + rng.random()) * TURN / count
    widths = rng.uniform(0.5, 1.2, count) / count * 1.5
    lengths = rng.uniform(0.25, 0.75) * rng.uniform(0.35, 1, count)
    gaps = np.abs((RING_ANGLES[:, None] - places + np.pi) % TURN - np.pi) / widths
    drips = (lengths * np.exp(-(np.minimum(gaps, 3) ** 2.6))).sum(axis=1).astype(np.float32)
    return Icing(
        outer=rng.uniform(0.5, 0.8) + 0.05 * wavy_profile(rng, 2, 6) - drips,
        inner=rng.uniform(2.3, 2.65) + 0.08 * wavy_profile(rng, 4, 8),
    )


def _sprinkles(rng: np.random.Generator, torus: Torus, icing: Icing) -> Curves:
    count = int(rng.integers(24, 75))
    # Golden-ratio steps spread them more evenly than independent draws, which clump.
    order = np.arange(count)[:, None]
    around = (order + rng.random((count, 1))) * TURN / count
    share = (order * 0.618 + rng.uniform(0, 0.25, (count, 1))) % 1
    outer, inner = profile_at(icing.outer, around) + 0.2, profile_at(icing.inner, around) - 0.25
    across = outer + (inner - outer) * share**1.2
    length = rng.uniform(4, 7.5) if rng.random() < 0.8 else 1.0
    along = np.linspace(-0.5, 0.5, 8) * length
    heading = rng.uniform(0, np.pi, (count, 1))
    distance = torus.ring_radius + torus.tube_radius * np.cos(across)
    return torus.on_surface(
        around + along * np.cos(heading) / distance,
        across + along * np.sin(heading) / torus.tube_radius,
    )


def _drizzle(rng: np.random.Generator, torus: Torus) -> Curves:
    swings = int(rng.integers(8, 14))
    turn = np.linspace(0, TURN, 110 * swings)[None]
    phase = swings * turn + 0.6 * profile_at(wavy_profile(rng, 2, 6), turn)
    swing = (0.68 + 0.07 * profile_at(wavy_profile(rng, 3, 9), turn)) * np.sin(phase)
    return torus.on_surface(
        turn + rng.uniform(0, TURN) + rng.uniform(-0.2, 0.2) * swing, 1.45 + swing
    )
