"""Time the label-shift and weighting methods beside skada's, and print a Markdown table.

    python benchmarks/reweighting.py

Each side goes from arrays to target labels with logistic regression (C = 0.1), in a fresh process.
"Solve" is the best of a few calls; "first call" includes loading the libraries.
"""

import argparse
import multiprocessing
import resource
import time
import warnings

import numpy as np

from dacli.report.tables import Table

WIDTH = 20
MEMORY_LIMIT = 16 << 30
CASES = (
    ("label-shift", {}, "MMDTarSReweight"),
    ("importance", {"model": "linear"}, "DiscriminatorReweight"),
    ("importance", {}, "DiscriminatorReweight"),
    ("kmm", {}, "KMMReweight"),
    ("ulsif", {}, "KLIEPReweight"),
)


def draw(method, count):
    """Return (x, y) of a source and a target, under the shift that the method assumes."""
    rng = np.random.default_rng(count)
    for shares, mean in (([0.6, 0.3, 0.1], 0), ([0.1, 0.2, 0.7], 1)):
        x = rng.normal(size=(count, WIDTH))
        if method == "label-shift":
            y = rng.choice(3, count, p=shares)
            x[:, :3] += 1.5 * np.eye(3)[y]
        else:
            x[:, 0] += mean
            y = (x[:, 1] + rng.logistic(0, 0.25, count) > x[:, 0] ** 2 - 1).astype(int)
        yield x, y


def with_dacli(case, x, y, target):
    from dacli.classifiers.logistic import Logistic
    from dacli.pipeline.settings import ModelSettings, build_method
    from dacli.pipeline.solve import solve

    sources = {"source": (x, y.astype("U1"))}
    solution = solve(sources, target, ModelSettings(Logistic(), ()), build_method(*case[:2]))
    return solution.adapted.probabilities.argmax(axis=1)


def with_skada(case, x, y, target):
    import skada
    from sklearn.linear_model import LogisticRegression

    classifier = LogisticRegression(C=0.1).set_fit_request(sample_weight=True)
    kernel = {} if case[0] == "importance" else {"gamma": 0.5 / WIDTH}
    model = getattr(skada, case[2])(classifier, **kernel)
    counts = len(x), len(target)
    hidden = np.append(y, np.full(len(target), -1))
    model.fit(np.vstack([x, target]), hidden, sample_domain=np.repeat([1, -2], counts))
    return model.predict(target)


def measure(side, case, count):
    """Return the seconds of the best call and of the first, and the accuracy."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    warnings.simplefilter("ignore")
    source, (target, truth) = draw(case[0], count)
    seconds = []
    while len(seconds) < 6 and sum(seconds) < 10:
        started = time.perf_counter()
        labels = side(case, *source, target)
        seconds.append(time.perf_counter() - started)
    return min(seconds), seconds[0], 100 * np.mean(labels == truth)


def compare(case, count, patience):
    title = [" ".join([case[0], *case[1].values()]), case[2], f"{count:,}"]
    results = []
    for side in (with_dacli, with_skada):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                results.append(pool.apply_async(measure, (side, case, count)).get(patience))
            except (multiprocessing.TimeoutError, MemoryError) as error:
                limit = "out of memory" if isinstance(error, MemoryError) else f"> {patience:g}"
                (solve, process, accuracy), *_ = results
                return [*title, f"{solve:.3f} / {limit}", "", f"{process:.2f}", f"{accuracy:.1f}"]
    ours, theirs = results
    return [
        *title,
        f"{ours[0]:.3f} / {theirs[0]:.3f}",
        f"{theirs[0] / ours[0]:.1f}",
        f"{ours[1]:.2f} / {theirs[1]:.2f}",
        f"{ours[2]:.1f} / {theirs[2]:.1f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", default=[case[0] for case in CASES])
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 20_000])
    parser.add_argument("--patience", type=float, default=60, help="seconds per process")
    options = parser.parse_args()
    rows = [
        compare(case, count, options.patience)
        for case in CASES
        if case[0] in options.methods
        for count in options.sizes
    ]
    header = ("dacli", "skada", "samples", "solve (s)", "ratio", "first call (s)", "accuracy (%)")
    print(Table(header, rows, "llrrrrr").markdown())


if __name__ == "__main__":
    main()
