"""How the scene's light falls on the donut and on the table."""

import math

import numpy as np

from dacli.core.arrays import Array
from dacli.samples.donuts.noise import ramp, smoothstep
from dacli.samples.donuts.scene import Scene

_LIGHT_ELEVATION = 0.85


def lighting(scene: Scene, around: Array, across: Array) -> tuple[Array, Array]:
    """Return the diffuse light and the highlight, both in [0, 1], for normals at these angles."""
    outward, upward = np.cos(across), np.sin(across)
    view_up, view_level = scene.torus.camera.tilt
    light_up, light_level = math.sin(_LIGHT_ELEVATION), math.cos(_LIGHT_ELEVATION)
    to_light = outward * np.cos(around - scene.light_bearing) * light_level + upward * light_up
    to_camera = upward * view_up - outward * np.sin(around) * view_level
    light_to_camera = light_up * view_up - light_level * view_level * math.sin(scene.light_bearing)
    halfway = (to_light + to_camera) / math.sqrt(2 + 2 * light_to_camera)
    diffuse = smoothstep(0.3 + 0.66 * to_light) * (0.78 + 0.22 * ramp(2 * to_camera))
    shine = 0.75 * smoothstep((halfway - 0.972) / 0.016) + 0.25 * smoothstep(
        (halfway - 0.85) / 0.15
    )
    return diffuse, shine


def table_shadow(scene: Scene, rng: np.random.Generator, x: Array, y: Array) -> Array:
    """Return the depth of the donut's shadow at these points of the table."""
    torus = scene.torus
    length = torus.tube_radius * rng.uniform(0.5, 1.0)
    cast_x = x + length * math.cos(scene.light_bearing)
    cast_y = y + length * math.sin(scene.light_bearing)

    def ring(x: Array, y: Array, softness: float) -> Array:
        off_ring = np.abs(np.sqrt(x * x + y * y) - torus.ring_radius) / torus.tube_radius
        return smoothstep((1 - off_ring) / softness + 0.5)

    cast = rng.uniform(0.55, 0.85) * ring(cast_x, cast_y, rng.uniform(0.2, 0.6))
    return cast + 0.45 * ring(x, y, softness=0.9)
