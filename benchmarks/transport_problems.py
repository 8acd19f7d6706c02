"""Seeded pairs of point clouds for the transport benchmark."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array

Clouds = tuple[Array, Array]
Rng = np.random.Generator
CLASSES = 10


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


def labelled(
    rng: Rng, size: int, width: int, separation: float = 4.0
) -> tuple[Array, Array, Array, Array]:
    """Return a source, its classes, a target and its classes; `separation` is the means' length."""
    classes, truth = rng.integers(CLASSES, size=(2, size))
    means = rng.normal(0, separation / width**0.5, (CLASSES, width))
    source, target = (means[z] + rng.normal(size=(size, width)) for z in (classes, truth))
    return source, classes, shifted(rng, target), truth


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


def stored(rng: Rng, size: int, *matrices: tuple[str, str]) -> Clouds:
    """Public features from the folder DACLI_TEST_DATA, resampled with a little noise."""
    from scipy.io import loadmat

    def draw(file: str, key: str) -> Array:
        points = loadmat(Path(os.environ["DACLI_TEST_DATA"]) / file)[key].astype(np.float64)
        points = points if key == "fts" else points.T
        points = points[rng.integers(len(points), size=size)]
        return points + rng.normal(0, 0.1 * points.std(), points.shape)

    return draw(*matrices[0]), draw(*matrices[1])


def digits(rng: Rng, size: int) -> Clouds:
    file = "usps_mnist/USPS_vs_MNIST.mat"
    return stored(rng, size, (file, "X_src"), (file, "X_tar"))


def reviews(rng: Rng, size: int) -> Clouds:
    files = "amazon_reviews/books_400.mat", "amazon_reviews/kitchen_400.mat"
    return stored(rng, size, (files[0], "fts"), (files[1], "fts"))


SYNTHETIC: dict[str, Callable[[Rng, int], Clouds]] = {
    "standard": mixture,
    "heavy-tails": partial(mixture, freedom=3),
    "unequal-classes": partial(mixture, unequal=True),
    "clusters": partial(mixture, separation=3, unequal=True),
    "manifold": manifold,
    "2-features": partial(mixture, width=2),
    "256-features": partial(mixture, width=256),
    "1000-features": partial(mixture, width=1000),
    "counts": counts,
    "ties": ties,
    "duplicates": duplicates,
    "rectangular": partial(mixture, target_share=0.7503),
}
PROBLEMS = SYNTHETIC | {"wide": wide, "digits": digits, "reviews": reviews}


def make_problem(name: str, size: int, seed: int = 0) -> Clouds:
    return PROBLEMS[name](np.random.default_rng(seed), size)
