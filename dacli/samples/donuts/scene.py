"""What a picture shows, whatever its style: a donut, its toppings and its setting."""

from dataclasses import dataclass, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import RING_ANGLES, TURN, profile_at, ramp, tremor, wavy_profile
from dacli.samples.donuts.torus import HEIGHT, WIDTH, Camera, Curves, Surface, Torus


@dataclass(frozen=True)
class Icing:
    """Profiles of the two angles across the tube between which the icing lies."""

    outer: Array
    inner: Array

    def insets(self, surface: Surface, tube_radius: float) -> tuple[Array, Array]:
        """Return how far inside the outer and the inner edge each pixel of the surface lies."""
        return (
            (surface.across - profile_at(self.outer, surface.around)) * tube_radius,
            (profile_at(self.inner, surface.around) - surface.across) * tube_radius,
        )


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

    def iced(self, surface: Surface) -> Array:
        """Return the share of icing in each pixel of the surface."""
        if self.icing is None:
            return np.zeros_like(surface.coverage)
        return ramp(np.minimum(*self.icing.insets(surface, self.torus.tube_radius)) + 0.5)


def random_scene(rng: np.random.Generator, elevation: float) -> Scene:
    """Draw a scene. No choice depends on `elevation`, which only places the camera."""
    torus = _random_torus(rng, elevation)
    radius = torus.ring_radius + torus.tube_radius
    icing = _random_icing(rng) if rng.random() < 0.88 else None
    topping = rng.random()
    return Scene(
        torus=torus,
        icing=icing,
        sprinkles=_sprinkles(rng, torus, icing) if icing and topping < 0.62 else None,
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
    widths = rng.uniform(0.9, 1.9, count) / count
    lengths = rng.uniform(0.35, 0.85) * rng.uniform(0.4, 1, count)
    gaps = 2 * np.sin((RING_ANGLES - places.astype(np.float32)[:, None]) / 2) / widths[:, None]
    drips = (
        (lengths[:, None] * np.exp(-(np.abs(gaps).clip(0, 3) ** 2.6)))
        .sum(axis=0)
        .astype(np.float32)
    )
    return Icing(
        outer=rng.uniform(0.66, 0.92) + 0.04 * wavy_profile(rng, 2, 6) - drips,
        inner=rng.uniform(2.4, 2.75) + 0.05 * wavy_profile(rng, 4, 8),
    )


def _sprinkles(rng: np.random.Generator, torus: Torus, icing: Icing) -> Curves:
    count = int(rng.integers(24, 75))
    order = np.arange(count)[:, None]
    around = (order + rng.random((count, 1))) * TURN / count
    # Golden-ratio steps spread them more evenly than independent draws, which clump.
    share = (order * 0.618 + rng.uniform(0, 0.25, (count, 1))) % 1
    outer, inner = profile_at(icing.outer, around) + 0.2, profile_at(icing.inner, around) - 0.4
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
    """Return one thread, swung to and fro above the donut, where it lands on top."""
    swings = int(rng.integers(7, 12))
    shape = (1, 220 * swings)
    radius = torus.ring_radius + torus.tube_radius
    travel = np.linspace(-0.92, 0.92, shape[1])
    phase = np.pi * swings / 2 * travel + rng.uniform(0, TURN)
    reach = np.sqrt(1 - travel**2) * (1 + 0.08 * tremor(rng, shape, period=200))
    x = radius * (travel + 0.02 * tremor(rng, shape, period=70))
    y = radius * reach * np.sin(phase)
    around = np.arctan2(y, x) + rng.uniform(0, TURN)
    outward = (np.hypot(x, y) - profile_at(torus.ring, around)) / torus.tube_radius
    thread = torus.on_surface(around, np.arccos(outward.clip(-1, 1)))
    return replace(thread, visible=thread.visible & (np.abs(outward) < 0.93))
