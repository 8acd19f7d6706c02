"""Colours as (3, 1) columns in [0, 1], which broadcast against (3, pixels) pictures."""

import numpy as np

from dacli.core.arrays import Array


def palette(codes: str) -> Array:
    """Return (colours, 3, 1) from hexadecimal codes separated by spaces."""
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3, 1) / np.float32(255)


def pick(rng: np.random.Generator, colours: Array) -> Array:
    """Return one of the colours, mixed a little differently each time."""
    return rng.choice(colours) * (0.95 + 0.08 * rng.random((3, 1), dtype=np.float32))


def mix(under: Array, over: Array, share: Array | float) -> Array:
    """Lay `share` of one colour over another."""
    return under + (over - under) * share
