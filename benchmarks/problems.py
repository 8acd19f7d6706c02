"""Labelled tasks, drawn by seed or read from the public data."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dacli.core.arrays import Array

CLASSES = 10
_HIDDEN = 30


class Task(NamedTuple):
    x: Array
    y: Array
    target: Array
    truth: Array


def standardised(x: Array) -> Array:
    return (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1)


def distorted(rng, counts, width, freedom=None, shares=None) -> Task:
    """Ten classes, mixed into correlated features; the target's are distorted.

    With `freedom`, the noise is Student's. Each domain is standardised.
    """
    y = rng.choice(CLASSES, sum(counts), p=shares)
    hidden = rng.normal(size=(len(y), _HIDDEN))
    if freedom:
        hidden /= np.sqrt(rng.chisquare(freedom, (len(y), 1)) / freedom)
    hidden += 0.7 * rng.normal(size=(CLASSES, _HIDDEN))[y]
    x = hidden @ rng.normal(size=(_HIDDEN, width)) + 3 * rng.normal(size=(len(y), width))
    (x, target), (y, truth) = np.split(x, counts[:1]), np.split(y, counts[:1])
    target = target + target @ rng.normal(0, 0.5 / width**0.5, (width, width))
    return Task(standardised(x), y, standardised(target), truth)


def heavy_tails(rng, counts, width) -> Task:
    """The same with Student's noise, and classes of 2% to 18%."""
    return distorted(rng, counts, width, 3, np.arange(1, CLASSES + 1) / 55)


def moved(rng, counts, width) -> Task:
    """Ten round classes, all moved by one step."""
    means, parts = rng.normal(0, 3.2 / width**0.5, (CLASSES, width)), []
    for count, shift in zip(counts, (0, rng.normal(0, 0.3, width)), strict=True):
        y = rng.integers(CLASSES, size=count)
        parts += [means[y] + shift + rng.normal(size=(count, width)), y]
    return Task(*parts)


def word_counts(rng, counts, width) -> Task:
    """Counts whose rates change, on which `auto` runs all of its members."""
    rates, parts = rng.normal(0, 3.2 / width**0.5, (CLASSES, width)), []
    changed = rates * rng.normal(1, 0.5, rates.shape) + rng.normal(0, 0.3, width)
    for count, logs in zip(counts, (rates, changed), strict=True):
        y = rng.integers(CLASSES, size=count)
        parts += [rng.poisson(np.exp(logs)[y]).astype(np.float32), y]
    return Task(*parts)


def label_shift(rng, counts, width) -> Task:
    """Three classes, whose shares change."""
    parts = []
    for count, shares in zip(counts, ([0.6, 0.3, 0.1], [0.1, 0.2, 0.7]), strict=True):
        y = rng.choice(3, count, p=shares)
        parts += [rng.normal(size=(count, width)) + 1.5 * np.eye(3, width)[y], y]
    return Task(*parts)


def covariate_shift(rng, counts, width) -> Task:
    """A curved boundary, along which the target has moved."""
    parts = []
    for count, mean in zip(counts, (0, 1), strict=True):
        x = rng.normal(size=(count, width)) + mean * np.eye(1, width)
        parts += [x, (x[:, 1] + rng.logistic(0, 0.25, count) > x[:, 0] ** 2 - 1).astype(int)]
    return Task(*parts)


def moons(rng, counts, _width) -> Task:
    """Two moons, turned by 30 degrees."""
    parts = []
    for count, degrees in zip(counts, (0, 30), strict=True):
        y = rng.integers(0, 2, count)
        arc = np.exp(1j * rng.uniform(0, np.pi, count)) - (0.5 + 0.25j)
        points = (2 * y - 1) * arc * np.exp(1j * np.radians(degrees))
        parts += [rng.normal(np.column_stack([points.real, points.imag]), 0.1), y]
    return Task(*parts)


def spurious(rng, counts, width) -> Task:
    """The second feature tells the label in the source, and is moved noise in the target."""
    parts = []
    for count, in_target in zip(counts, (False, True), strict=True):
        y, x = rng.integers(0, 2, count), rng.normal(size=(count, width))
        x[:, 0] += 1.5 * (2 * y - 1)
        x[:, 1] += 3 if in_target else 2 * (2 * y - 1)
        parts += [x, y]
    return Task(*parts)


def read_surf(file) -> tuple[Array, Array]:
    """Return one domain of Office-Caltech, prepared as in the papers, and its labels."""
    from scipy.io import loadmat

    stored = loadmat(file)
    shares = stored["fts"] / stored["fts"].sum(axis=1, keepdims=True)
    return standardised(shares), stored["labels"].ravel().astype(int)


class Problem:
    """Gives the arguments of a side's work: the task without the target's labels."""

    def task(self) -> Task:
        raise NotImplementedError

    def __call__(self):
        return self.task()[:3]

    def accuracy(self, labels: Array) -> float:
        return float(100 * np.mean(labels == self.task().truth))

    def write(self, folder: Path) -> tuple[Path, Path]:
        """Save the source and the target as float32, each with its labels."""
        folder.mkdir(parents=True, exist_ok=True)
        x, y, target, truth = self.task()
        np.savez(folder / "source.npz", X=x.astype("f4"), y=y)
        np.savez(folder / "target.npz", X=target.astype("f4"), y=truth)
        return folder / "source.npz", folder / "target.npz"


@dataclass(frozen=True)
class Drawn(Problem):
    draw: object
    count: int
    width: int
    seed: int
    target_share: float = 1.0

    @property
    def counts(self) -> tuple[int, int]:
        return self.count, int(self.count * self.target_share)

    def task(self) -> Task:
        return self.draw(np.random.default_rng(self.seed), self.counts, self.width)

    def tenth(self) -> "Drawn":
        return replace(self, count=self.count // 10)

    def __str__(self) -> str:
        kind = self.draw.__name__.replace("_", " ")
        return "{} {:,} x {:,} x {:,}".format(kind, *self.counts, self.width)


@dataclass(frozen=True)
class Surf(Problem):
    """Office-Caltech's SURF features from Caltech to Amazon."""

    data: Path

    def task(self) -> Task:
        folder = self.data / "office_caltech_surf"
        source, target = (folder / f"{name}_SURF_L10.mat" for name in ("Caltech10", "amazon"))
        return Task(*read_surf(source), *read_surf(target))

    def __str__(self) -> str:
        return "Office-Caltech SURF 1,123 x 958 x 800"
