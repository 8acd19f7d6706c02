"""Shift real data in known ways, and print how often `diagnose` names each kind.

    python benchmarks/diagnose.py DATA [--aside] [--repeats N] [--rows N] [--new-classes] [--seed N]

DATA holds the sets that the cards in data/ describe. Each domain is split at random into a source
and a target, and one of them is then changed. The rules were tuned on the first list of domains;
`--aside` takes the second.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import get_args

import numpy as np

from dacli.ingest import Input, ReadOptions, read_dataset, survey
from dacli.pipeline.diagnose import diagnose_arrays
from dacli.report.tables import Table
from dacli.selection.diagnosis import Kind

ILL = {"label": "last", "relabel": tuple((grade, "1") for grade in "234")}
GOOD = {"label": "quality", "relabel": tuple((str(n), str(int(n > 5))) for n in range(3, 10))}
# Each set's reading options, the domain that was tuned on, and the one kept aside.
SETS = {
    "office_caltech_surf": ({}, "amazon_SURF_L10", "Caltech10_SURF_L10"),
    "office_caltech_googlenet": ({}, "amazon", "webcam"),
    "usps_mnist/USPS_vs_MNIST.mat": ({}, "source", "target"),
    "amazon_reviews": ({}, "books_400", "kitchen_400"),
    "gas_drift": ({}, "batch2", "batch1"),
    "heart_disease": (ILL, "processed.cleveland", "processed.hungarian"),
    "wine_quality": (GOOD, "winequality-red", "winequality-white"),
}


def class_weights(y, rng):
    return rng.permutation(np.geomspace(1, 0.12, y.max() + 1))[y]


def thinned_classes(x, y, rng):
    return rng.random(len(y)) < class_weights(y, rng)


def resampled_classes(x, y, rng):
    """Return how often each row is drawn."""
    weights = class_weights(y, rng)
    return rng.poisson(weights / weights.mean())


def removed_classes(x, y, rng):
    return rng.permutation(y.max() + 1)[y] % 2 == 0


def scores(x):
    return np.nan_to_num((x - np.nanmean(x, axis=0)) / (np.nanstd(x, axis=0) + 1e-12))


def selected(values, rng):
    """Keep rows with a chance that rises with the rank of their value."""
    ranks = np.argsort(np.lexsort((rng.random(len(values)), values))) / len(values)
    return rng.random(len(values)) < 1 / (1 + np.exp(-12 * (ranks - 0.55)))


def by_column(x, y, rng):
    distinct = np.array([len(np.unique(column)) for column in x.T])
    return selected(scores(x)[:, rng.choice(np.flatnonzero(distinct >= np.median(distinct)))], rng)


def by_direction(x, y, rng):
    return selected(scores(x) @ rng.normal(size=x.shape[1]), rng)


def offset(x, rng):
    return x + np.nanstd(x, axis=0) * rng.normal(size=x.shape[1])


def gain(x, rng):
    return x * np.exp(0.7 * rng.normal(size=x.shape[1]))


def drift(x, rng):
    return 1.5 * x + np.nanstd(x, axis=0)


def rotation(x, rng):
    turn = np.linalg.qr(rng.normal(size=(x.shape[1],) * 2))[0]
    return scores(x) @ turn * np.nanstd(x, axis=0) + np.nanmean(x, axis=0)


def noise(x, rng):
    return x + np.nanstd(x, axis=0) * rng.normal(size=x.shape)


def one_column(x, rng):
    column = rng.choice(np.flatnonzero(np.nanstd(x, axis=0) > 0))
    return x + 4 * np.nanstd(x, axis=0) * (np.arange(x.shape[1]) == column)


# The true kind, which source rows are kept, which target rows, and the change of the target.
CASES = {
    "no change": ("none", None, None, None),
    "classes thinned to 12%": ("label", None, thinned_classes, None),
    "classes drawn with replacement": ("label", None, resampled_classes, None),
    "half of the classes removed": ("label", None, removed_classes, None),
    "target selected by a column": ("covariate", None, by_column, None),
    "target selected by a direction": ("covariate", None, by_direction, None),
    "source selected by a direction": ("covariate", by_direction, None, None),
    "offset per column": ("transformation", None, None, offset),
    "gain per column": ("transformation", None, None, gain),
    "common gain and offset": ("transformation", None, None, drift),
    "rotation": ("transformation", None, None, rotation),
    "added noise": ("transformation", None, None, noise),
    "one column moved": ("transformation", None, None, one_column),
    "offset, classes thinned": ("mixed", None, thinned_classes, offset),
    "gain, classes removed": ("mixed", None, removed_classes, gain),
}


def shifted(x, y, case, rng, most):
    """Return the source's rows and classes, and the target's rows; at most `most` of each."""
    _, *keeps, change = CASES[case]
    halves = np.array_split(rng.permutation(len(x)), 2)
    source, target = (
        rng.permutation(np.repeat(half, keep(x, y, rng)[half])) if keep else half
        for half, keep in zip(halves, keeps, strict=True)
    )
    source, target = source[:most], target[:most]
    return x[source], y[source], (change(x, rng) if change else x)[target]


def diagnosed(source, classes, target):
    return diagnose_arrays({"": (source, classes.astype(str))}, target, np.arange(len(target)))


def new_classes(x, y, rng):
    """Take each class out of the source in turn; count its rows, those named, and the hits."""
    counts = np.zeros(3, int)
    for new in range(y.max() + 1):
        source, target = np.array_split(rng.permutation(len(x)), 2)
        source = source[y[source] != new]
        named = target[diagnosed(x[source], y[source], x[target]).stranger_ids]
        counts += np.sum(y[target] == new), len(named), np.sum(y[named] == new)
    return counts


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--aside", action="store_true")
    parser.add_argument("--new-classes", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--rows", type=int, default=1000, help="at most, of each domain")
    given = parser.parse_args()
    rng, named, misses = np.random.default_rng(given.seed), Counter(), Counter()
    for path, (options, *names) in SETS.items():
        domains = read_dataset(survey([Input(given.data / path)], ReadOptions(**options))).domains
        domain = next(each for each in domains if each.name == names[given.aside])
        x, y = domain.samples, np.unique(domain.labels, return_inverse=True)[1]
        for case in list(CASES) * given.repeats:
            kind = diagnosed(*shifted(x, y, case, rng, given.rows)).diagnosis.kind
            named[case, kind] += 1
            misses[CASES[case][0], path] += kind != CASES[case][0]
        if given.new_classes and y.max() > 1:
            print(path, "rows, named, rightly named:", *new_classes(x, y, rng))

    kinds = get_args(Kind)
    rows = [[case, CASES[case][0], *(str(named[case, kind]) for kind in kinds)] for case in CASES]
    print(Table(["change", "true kind", *kinds], rows, "llrrrrr").markdown(), end="\n\n")
    rows = [[path, *(str(misses[kind, path]) for kind in kinds)] for path in SETS]
    print(Table(["misses, by true kind", *kinds], rows, "lrrrrr").markdown())


if __name__ == "__main__":
    main()
