"""Measure the accuracy that coupling in batches costs the transport methods.

    python experiments/transport_batches.py [ROWS [METHOD...]]

The tasks are ten drawn classes whose target is turned and moved, with 12,000 rows a side unless
ROWS says otherwise. Each cell is the target accuracy in percent, whole / in batches.
"""

import sys

import numpy as np
from scipy.linalg import expm

from dacli.methods import METHODS
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

CLASSES = 10
BATCH = 4000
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


def main(rows=3 * BATCH, *names):
    tasks = [drawn(int(rows), *terms) for terms in TASKS.values()]

    def cell(name, task):
        scores = (accuracy(METHODS[name](batch=batch), *task) for batch in (0, BATCH))
        return " / ".join(f"{score:.1f}" for score in scores)

    names = names or ("ot", "ot-map", "ot-class", "ot-unbalanced", "jdot")
    table = [[name, *(cell(name, task) for task in tasks)] for name in names]
    print(Table(["method", *TASKS], table, "lrrr").markdown())


if __name__ == "__main__":
    main(*sys.argv[1:])
