"""Print what each approximation for large inputs costs in accuracy, beside the exact form.

    python -m benchmarks.approximations DATA [PART...]

A cell is the target accuracy in percent: exact, then approximated as by default.
"""

import argparse
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.problems import Drawn, covariate_shift, heavy_tails, moved
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.methods import METHODS
from dacli.methods.signed_sums import SignedSums
from dacli.methods.weighting import domains
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve
from dacli.report.tables import Table
from experiments.public_data import all_pairs, sample_tasks

ALL = 10**6
KERNEL_METHODS = {"tca": {"kernel": "rbf"}, "jda": {"kernel": "rbf"}, "meda": {}}


def accuracy(method, parameters, task, kind="table", featurize=plain_rows):
    x, y, target, truth = task
    choice = {"classifier": "logistic", "parameters": {}, "normalize": None}
    settings, sources = ModelSettings.chosen(choice, kind), {"source": (x, y.astype(str))}
    solution = solve(sources, target, settings, build_method(method, parameters), featurize)
    labels = np.array(solution.classes)[solution.adapted.probabilities.argmax(axis=1)]
    return 100 * np.mean(labels == truth.astype(str))


def arrays(pairs):
    return [(one.samples, one.labels, other.samples, other.labels) for (one,), other in pairs]


def drawn(count, *draws):
    problems = (Drawn(draw, count, 32, seed=0) for draw in draws)
    return {str(problem): [problem.task()] for problem in problems}


def pictures(data):
    donuts = sample_tasks("donuts", "sketch", "painting")
    return {"PACS": arrays(all_pairs(data / "pacs")), "rendered donuts": arrays(donuts)}


def row(method, what, groups, exact, approximate):
    def cell(name, tasks):
        means = (np.mean([measure(task) for task in tasks]) for measure in (exact, approximate))
        return "{}: {:.1f} / {:.1f}".format(name, *means)

    return [method, what, *(cell(*group) for group in groups.items())]


def by_parameter(method, key, groups, given=None):
    exact, default = (partial(accuracy, method, (given or {}) | more) for more in ({key: ALL}, {}))
    return row(method, f"{key}={getattr(METHODS[method](), key)}", groups, exact, default)


def landmarks(data):
    files = {"digits": "usps_mnist/USPS_vs_MNIST.mat", "reviews": "amazon_reviews"}
    groups = {name: arrays(all_pairs(data / file)[:1]) for name, file in files.items()}
    for method, given in KERNEL_METHODS.items():
        yield by_parameter(method, "landmarks", groups, given)
    groups = drawn(1000, covariate_shift) | {"digits": groups["digits"]}
    yield by_parameter("kmm", "landmarks", groups)


def samples(_data):
    for method, given in KERNEL_METHODS.items():
        yield by_parameter(method, "samples", drawn(20_000, moved, heavy_tails), given)
    yield by_parameter("self-training", "samples", drawn(30_000, moved, heavy_tails))
    yield by_parameter("adversarial", "samples", drawn(100_000, moved, heavy_tails))


def columns(data):
    groups, patterns, count = pictures(data), LocalPatterns().rows, METHODS["dip"]().columns

    def summed(samples):
        """As on more than `count` pictures, where the exact form is out of reach."""
        rows = patterns(samples)
        return SignedSums.drawn(rows.width, count, seed=0).apply(rows, 0)

    def unsummed(method, task):
        with patch.object(domains, "MOST_COLUMNS", ALL):
            return accuracy(method, {}, task, "pixels")

    for method in ("cip", "dip"):
        sides = (partial(accuracy, method, {}, kind="lbp", featurize=f) for f in (patterns, summed))
        yield row(method, f"columns={count}, LBP", groups, *sides)
    for method in ("importance", "kmm", "ulsif"):
        sides = partial(unsummed, method), partial(accuracy, method, {}, kind="pixels")
        yield row(method, f"{domains.MOST_COLUMNS} sums of pixels", groups, *sides)


def main():
    parts = {part.__name__: part for part in (landmarks, samples, columns)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    options = parser.parse_args()
    rows = [row for part in options.parts or parts for row in parts[part](options.data)]
    print(Table(["method", "approximation", "first task", "second task"], rows, "llrr").markdown())


if __name__ == "__main__":
    main()
