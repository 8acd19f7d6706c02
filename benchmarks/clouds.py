"""Seeded pairs of point clouds for the transport solver."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.problems import CLASSES
from dacli.core.arrays import Array

Clouds = tuple[Array, Array]
Rng = np.random.Generator
Draw = Callable[[Rng, int], Clouds]


def shifted(rng: Rng, points: Array) -> Array:
    """Turn the points by at most half a radian, and move them."""
    width = points.shape[1]
    square = rng.normal(size=(width, width))
    angles, axes = np.linalg.eigh(1j * (square - square.T))
    rotation = (axes * np.exp(0.5j * angles / angles.max())) @ axes.conj().T
    return points @ rotation.real + rng.normal(0, 0.3, width)


def mixture(
    rng: Rng,
    size: int,
    width: int = 64,
    separation: float = 0.5,
    freedom: float | None = None,
    unequal: bool = False,
    target_share: float = 1.0,
) -> Clouds:
    """Classes around random means, with normal noise or Student's of `freedom` degrees."""
    means = rng.normal(0, separation, (CLASSES, width))

    def draw(count: int) -> Array:
        shares = rng.dirichlet(np.ones(CLASSES)) if unequal else None
        noise = rng.normal(size=(count, width))
        if freedom is not None:
            noise /= np.sqrt(rng.chisquare(freedom, (count, 1)) / freedom)
        return means[rng.choice(CLASSES, count, p=shares)] + noise

    return draw(size), shifted(rng, draw(int(size * target_share)))


def manifold(rng: Rng, size: int) -> Clouds:
    """Three dimensions, bent into 64."""
    source, target = mixture(rng, size, width=3)
    bend = rng.normal(0, 0.5, (3, 64))
    return np.sin(source @ bend), np.sin(target @ bend)


def counts(rng: Rng, size: int) -> Clouds:
    """Word counts of short documents on several topics: mostly zeros."""
    topics = rng.dirichlet(np.full(256, 0.1), CLASSES)

    def draw(length: float) -> Array:
        rates = topics[rng.integers(CLASSES, size=size)] * rng.gamma(4, length / 4, (size, 1))
        return rng.poisson(rates).astype(np.float64)

    return draw(20), draw(30)


def ties(rng: Rng, size: int) -> Clouds:
    """Sixteen yes-or-no features, so that there are only seventeen different costs."""
    return (rng.random((size, 16)) < 0.4) * 1.0, (rng.random((size, 16)) < 0.55) * 1.0


def duplicates(rng: Rng, size: int) -> Clouds:
    """Points of a coarse grid, each many times."""
    source, target = mixture(rng, size, width=3)
    return source.round(), target.round()


def wide(rng: Rng, size: int) -> Clouds:
    """As many float32 features as the local binary patterns of a picture; use few rows."""
    patterns = rng.random((CLASSES, 82_656), np.float32)

    def draw(contrast: float) -> Array:
        points = rng.random((size, 82_656), np.float32)
        points *= patterns[rng.integers(CLASSES, size=size)]
        points *= rng.uniform(contrast, 1, (size, 1)).astype(np.float32)
        return points

    return draw(0.3), draw(0.6)


def stored(files_and_keys, rng: Rng, size: int) -> Clouds:
    """Public features, resampled with a little noise."""
    from scipy.io import loadmat

    def draw(file: Path, key: str) -> Array:
        points = loadmat(file)[key].astype(np.float64)
        points = points if key == "fts" else points.T
        points = points[rng.integers(len(points), size=size)]
        return points + rng.normal(0, 0.1 * points.std(), points.shape)

    return tuple(draw(*each) for each in files_and_keys)


def public(data: Path) -> dict[str, Draw]:
    digits = [(data / "usps_mnist/USPS_vs_MNIST.mat", key) for key in ("X_src", "X_tar")]
    reviews = [(data / f"amazon_reviews/{name}_400.mat", "fts") for name in ("books", "kitchen")]
    return {"digits": partial(stored, digits), "reviews": partial(stored, reviews)}


DRAWS: dict[str, Draw] = {
    "standard": mixture,
    "heavy tails": partial(mixture, freedom=3),
    "unequal classes and sizes": partial(mixture, unequal=True, target_share=0.7503),
    "2 features": partial(mixture, width=2),
    "1,000 features": partial(mixture, width=1000),
    "tied costs": ties,
    "clusters": partial(mixture, separation=3, unequal=True),
    "manifold": manifold,
    "word counts": counts,
    "duplicates": duplicates,
    "82,656 features": wide,
}


def drawn(draw: Draw, size: int, seed: int) -> Clouds:
    return draw(np.random.default_rng(seed), size)


def class_values(count: int) -> Array:
    """Return what both sides carry from the source to the target."""
    return np.eye(CLASSES)[np.arange(count) % CLASSES]


def marginal_error(plan: Array) -> float:
    sums = (plan.sum(axis, np.float64) for axis in (0, 1))
    return sum(float(np.abs(masses - 1 / len(masses)).sum()) for masses in sums)
