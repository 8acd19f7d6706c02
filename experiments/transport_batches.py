"""Measure the accuracy that coupling in batches costs the transport methods.

    python experiments/transport_batches.py [METHOD...]

The tasks are ten drawn classes whose target is turned and moved, with enough rows for three
of the method's batches. Each cell is the target accuracy in percent, whole / in batches.
"""

import sys

import numpy as np
from scipy.linalg import expm

from dacli.methods import METHODS
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

CLASSES = 10
BATCHES = 3
TASKS = {
    "32 features, overlapping": (32, 2.5),
    "32 features, apart": (32, 8.0),
    "4 features": (4, 4.0),
}


def drawn(rows, width, separation):
    rng = np.random.default_rng(0)
    means = rng.normal(0, separation / width**0.5, (CLASSES, width))
    classes, truth = (rng.permutation(rows) % CLASSES for _ in range(2))
    source, target = (means[z] + rng.normal(size=(rows, width)) for z in (classes, truth))
    square = rng.normal(size=(width, width))
    turn = expm(0.5 * (square - square.T) / np.linalg.norm(square - square.T, 2))
    return (source, classes.astype(str)), target @ turn + rng.normal(0, 0.5, width), truth


def accuracy(method, source, target, truth):
    settings = ModelSettings.chosen(
        {"classifier": None, "parameters": {}, "normalize": "none"}, "table"
    )
    solution = solve({"source": source}, target, settings, method)
    return 100 * np.mean(solution.adapted.probabilities.argmax(axis=1) == truth)


def compared(name):
    method = METHODS[name]
    size = method.automatic_batch

    def cell(terms):
        task = drawn(BATCHES * size, *terms)
        return " / ".join(f"{accuracy(method(batch=batch), *task):.1f}" for batch in (0, size))

    return [name, f"{BATCHES * size:,}", *map(cell, TASKS.values())]


def main(*names):
    names = names or ("ot", "ot-map", "ot-class", "ot-unbalanced", "jdot")
    table = [compared(name) for name in names]
    print(Table(["method", "samples a side", *TASKS], table, "lrrrr").markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
