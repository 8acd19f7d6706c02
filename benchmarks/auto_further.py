"""Tasks beyond the suite: those that `auto` was developed on, and others that were kept aside."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from sklearn import datasets

from benchmarks.auto_tasks import (
    Problem,
    by_name,
    every_other,
    halves,
    pick,
    rows_of,
    shuffled,
    task,
    tasks,
    thinned,
)
from dacli.core.domain import Domain
from dacli.features.embedding.hog import Hog
from dacli.samples import write_sample_set

rising = partial(thinned, first=0.2, last=1.0)


def first_rows(count):
    return lambda domain: rows_of(domain, slice(count), f"{count} rows")


def sample_task(name, seed, kind="table", route="source>target"):
    with tempfile.TemporaryDirectory() as folder:
        write_sample_set(name, Path(folder), seed=seed)
        problem = task(by_name(Path(folder)), route, kind=kind)
    return replace(problem, target=replace(problem.target, name=f"{name} {kind}"))


def hog_domains(folder):
    hog, domains = Hog(), {}
    for style in sorted(path for path in folder.iterdir() if path.is_dir()):
        files = sorted(style.glob("*/*"))
        vectors = hog.vectors([hog.prepare(Image.open(file).convert("RGB")) for file in files])
        labels = np.array([file.parent.name for file in files])
        domains[style.name] = shuffled(Domain(style.name, vectors, labels, labels))
    return domains


def picture_tasks(data, routes):
    pacs, hog = by_name(data / "pacs"), hog_domains(data / "pacs")
    return {
        "PACS, LBP": tasks(pacs, routes, kind="lbp"),
        "PACS, pixels": tasks(pacs, routes, kind="pixels"),
        "PACS, HOG": tasks(hog, routes, kind="hog"),
    }


def donut_tasks(seed):
    return [sample_task("donuts", seed, kind, "sketch>painting") for kind in ("lbp", "pixels")]


def table_samples(seed):
    return [sample_task(name, seed) for name in ("moons", "covariate-shift", "label-shift")]


def split_by(domain, column):
    """Return the task from the rows with low values in a column to the rest, with some overlap."""
    values = domain.samples[:, column]
    low = values + np.random.default_rng(0).normal(0, values.std() / 2, len(values))
    low = low < np.median(low)
    return Problem((rows_of(domain, low, "low"),), rows_of(domain, ~low, f"high {column}"))


def remeasured(domain):
    """Give every column another offset and unit."""
    random, x = np.random.default_rng(0), domain.samples
    scale, offset = np.exp(random.normal(0, 0.4, x.shape[1])), random.normal(size=x.shape[1])
    samples = (x - x.mean(axis=0)) * scale + x.mean(axis=0) + offset * x.std(axis=0)
    return replace(domain, samples=samples, name=f"{domain.name} remeasured")


def bundled(name):
    """Return one of scikit-learn's own small sets."""
    x, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return {name: shuffled(Domain(name, x, y.astype(str), y.astype(str)))}


def many_classes(seed, classes, change=lambda target: target):
    """Return drawn clusters in 200 columns, which the target moves both together and singly."""
    random = np.random.default_rng(seed)
    means, mix = random.normal(size=(classes, 40)), random.normal(size=(40, 200))

    def draw(name, centers):
        y = random.permutation(25 * classes) % classes
        x = (centers[y] + random.normal(size=(len(y), 40))) @ mix
        x += random.normal(0, 4, x.shape)
        return Domain(name, x, y.astype(str), y.astype(str))

    moved = means + random.normal(size=40) + 0.8 * random.normal(size=means.shape)
    return Problem((draw("drawn", means),), change(draw(f"{classes} classes", moved)))


def developed_on(sets, data):
    whole = [
        (sets.surf, "amazon"),
        (sets.googlenet, "amazon"),
        (sets.digits, "mnist"),
        (sets.reviews, "books"),
        (sets.gas, "2"),
        (sets.heart, "cleveland"),
        (sets.wine, "white"),
    ]
    return {
        "no shift": [halves(*each) for each in whole],
        "label shift alone": [halves(*each, thinned) for each in whole],
        "other pairs": [
            *tasks(sets.gas, "2>1 4>1"),
            *tasks(sets.heart, "hungarian>cleveland hungarian>va va>cleveland"),
        ],
        "other skews": [
            task(sets.surf, "caltech>amazon", rising),
            task(sets.surf, "amazon>webcam", every_other),
            task(sets.googlenet, "dslr>amazon", every_other),
            task(sets.digits, "usps>mnist", rising),
            task(sets.reviews, "dvd>kitchen", rising),
            task(sets.wine, "white>red", thinned),
            Problem((thinned(pick(sets.reviews, "kitchen")),), pick(sets.reviews, "books")),
            Problem((thinned(pick(sets.googlenet, "amazon")),), pick(sets.googlenet, "webcam")),
        ],
        "tiny targets": [
            task(sets.surf, "caltech>amazon", first_rows(40)),
            task(sets.googlenet, "amazon>webcam", first_rows(20)),
            task(sets.digits, "mnist>usps", first_rows(50)),
            task(sets.reviews, "books>kitchen", first_rows(40)),
            task(sets.wine, "red>white", first_rows(40)),
        ],
        "several sources": [
            task(sets.surf, "amazon+webcam+dslr>caltech"),
            task(sets.heart, "cleveland+switzerland+va>hungarian"),
        ],
        "split or remeasured": [
            split_by(pick(sets.wine, "white"), 3),
            split_by(pick(sets.heart, "cleveland"), 0),
            halves(sets.wine, "red", remeasured),
            halves(sets.gas, "1", remeasured),
        ],
        "many classes, drawn": [many_classes(0, 50)],
        "sample tables, drawn": table_samples(0),
        "rendered donuts": donut_tasks(0),
        **picture_tasks(data, "sketch>cartoon cartoon>art art>sketch"),
    }


def kept_aside(sets, data):
    cancer, small_digits, grapes = map(bundled, ("breast_cancer", "digits", "wine"))
    whole = [
        (sets.surf, "caltech"),
        (sets.googlenet, "webcam"),
        (sets.digits, "usps"),
        (sets.reviews, "kitchen"),
        (sets.gas, "1"),
        (sets.wine, "red"),
        (cancer, "cancer"),
        (small_digits, "digits"),
    ]
    return {
        "no shift": [halves(*each, seed=1) for each in whole],
        "label shift alone": [halves(*each, rising, seed=1) for each in whole],
        "other pairs": [
            *tasks(sets.reviews, "dvd>books kitchen>dvd books>kitchen"),
            task(sets.gas, "4>2"),
            *tasks(sets.heart, "hungarian>switzerland va>hungarian"),
        ],
        "other skews": [
            task(sets.surf, "webcam>caltech", thinned),
            task(sets.surf, "dslr>webcam", partial(every_other, first=1)),
            task(sets.googlenet, "amazon>dslr", rising),
            task(sets.googlenet, "webcam>amazon", partial(every_other, first=1)),
            task(sets.digits, "mnist>usps", every_other),
            task(sets.reviews, "kitchen>dvd", partial(thinned, last=0.3)),
            task(sets.wine, "red>white", rising),
            task(sets.gas, "1>2", rising),
        ],
        "tiny targets": [
            task(sets.surf, "amazon>caltech", first_rows(50)),
            task(sets.googlenet, "dslr>amazon", first_rows(30)),
            task(sets.digits, "usps>mnist", first_rows(60)),
            task(sets.reviews, "dvd>books", first_rows(50)),
            task(sets.gas, "1>2", first_rows(40)),
        ],
        "several sources": [
            task(sets.surf, "caltech+amazon>webcam"),
            task(sets.googlenet, "webcam+dslr>amazon"),
            task(sets.reviews, "books+dvd>kitchen"),
            task(sets.gas, "1+2>4"),
        ],
        "split or remeasured": [
            split_by(pick(sets.wine, "red"), 0),
            split_by(cancer["breast_cancer"], 1),
            split_by(small_digits["digits"], 27),
            halves(cancer, "cancer", remeasured),
            halves(grapes, "wine", remeasured),
            halves(small_digits, "digits", remeasured),
        ],
        "many classes, drawn": [many_classes(1, 100), many_classes(2, 30, thinned)],
        "sample tables, drawn": table_samples(1),
        "rendered donuts": donut_tasks(1),
        **picture_tasks(data, "cartoon>sketch art>cartoon sketch>art"),
    }
