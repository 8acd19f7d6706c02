"""Time and peak memory of `auto`, beside skada's six methods and as the samples grow.

    python benchmarks/auto_speed.py

Each figure is from a fresh process. It counts the source model, and the memory counts the data.
The features are drawn counts, so that `auto` runs all of its members.
"""

import multiprocessing
import resource
import time

import numpy as np

from dacli.methods import METHODS
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

CLASSES = 10
SKADA = (
    "CORAL",
    "SubspaceAlignment",
    "TransferComponentAnalysis",
    "EntropicOTMapping",
    "LinearOTMapping",
    "KMMReweight",
)


def drawn(count, width):
    random = np.random.default_rng(0)
    rates, y = random.normal(0, 0.2, (CLASSES, width)), random.integers(CLASSES, size=(2, count))
    moved = rates + random.normal(0, 0.1, rates.shape) + random.normal(0, 0.3, width)
    domains = np.empty((2, count, width), np.float32)
    for x, labels, logs in zip(domains, y, (rates, moved), strict=True):
        for label in range(CLASSES):
            x[labels == label] = random.poisson(np.exp(logs[label]), (sum(labels == label), width))
    return domains[0], y[0], domains[1]


def auto(source, y, target):
    settings = ModelSettings.chosen(
        {"classifier": None, "parameters": {}, "normalize": None}, "table"
    )
    solve({"source": (source, y.astype("U1"))}, target, settings, METHODS["auto"]())


def skada_methods(source, y, target):
    import skada
    from sklearn.linear_model import LogisticRegression

    x = np.vstack([source, target]).astype(float)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    labels, domain = np.append(y, np.full(len(target), -1)), np.repeat([1, -2], len(y))
    for name in SKADA:
        model = LogisticRegression(C=0.1).set_fit_request(sample_weight=True)
        settings = {"reg_e": 0.1, "norm": "median"} if name == "EntropicOTMapping" else {}
        fitted = getattr(skada, name)(model, **settings).fit(x, labels, sample_domain=domain)
        fitted.predict(x[len(y) :], sample_domain=domain[len(y) :])


def measure(work, count, width):
    task = drawn(count, width)
    started, used = time.perf_counter(), time.process_time()
    work(*task)
    seconds = time.perf_counter() - started, time.process_time() - used
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 977
    return [
        work.__name__,
        f"{count:,} x {width}",
        *(f"{s:.1f}" for s in seconds),
        f"{megabytes:,.0f}",
    ]


def main():
    runs = [(auto, 2000, 800), (skada_methods, 2000, 800)]
    runs += [(auto, count, width) for width in (20, 256) for count in (10_000, 100_000)]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        rows = [pool.apply(measure, run) for run in runs]
    print(Table(("what", "each domain", "seconds", "CPU seconds", "MB"), rows, "lrrrr").markdown())


if __name__ == "__main__":
    main()
