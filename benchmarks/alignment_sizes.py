"""Measure the time and peak memory of the alignment methods on long data and on wide data.

    python benchmarks/alignment_sizes.py

Each figure is of a fresh process, with its float64 input and the default classifier. The exit
status is 1 if one takes more than 2 GB.
"""

import multiprocessing
import resource
import sys
import time

import numpy as np

from dacli.classifiers.logistic import Logistic
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

SHAPES = ((20_000, 256), (300, 82_656))
CLASSES = 10
MOST_GIGABYTES = 2
CASES = (
    *((name, {}) for name in ("coral", "ot-linear", "sa", "gfk", "tca", "jda", "meda")),
    ("tca", {"kernel": "rbf"}),
)


def measure(case, shape):
    rng = np.random.default_rng(0)
    x, target = rng.normal(size=shape), rng.normal(0.2, 1.2, shape)
    y = np.arange(len(x)) % CLASSES
    for code, mean in enumerate(rng.normal(0, 0.2, (CLASSES, shape[1]))):
        x[code::CLASSES] += mean
        target[code::CLASSES] += mean
    started = time.perf_counter()
    solve({"s": (x, y.astype(str))}, target, ModelSettings(Logistic(), ()), build_method(*case))
    seconds = time.perf_counter() - started
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def main():
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        results = [[pool.apply(measure, (case, shape)) for shape in SHAPES] for case in CASES]
    rows = [
        [" ".join([name, *parameters.values()]), *(f"{s:.1f} s, {gb:.2f} GB" for s, gb in figures)]
        for (name, parameters), figures in zip(CASES, results, strict=True)
    ]
    print(Table(["method", *(f"{n:,} x {d:,}" for n, d in SHAPES)], rows, "lrr").markdown())
    if max(gb for figures in results for _, gb in figures) > MOST_GIGABYTES:
        sys.exit(f"a method took more than {MOST_GIGABYTES} GB")


if __name__ == "__main__":
    main()
