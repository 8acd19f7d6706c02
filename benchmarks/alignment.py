"""Time the alignment methods beside skada's and POT's, and print a Markdown table.

    python benchmarks/alignment.py

Each side runs in a fresh process. "Method" goes from arrays to the features of both domains, and
"to labels" on through logistic regression (C = 0.1); both are the best of a few calls. "First call"
is to labels, with loading the libraries. The exit status is 1 if the two sides' labels differ.
"""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from dacli.report.tables import Table

WIDTH, CLASSES, DIM, REG = 256, 10, 30, 0.1
MEMORY_LIMIT = 6 << 30
LEAST_AGREEMENT = 99
SLOW = 8
# skada's TCA takes its matrix to be symmetric, which it is only without the MMD term. Both sides
# therefore give that term next to no weight, which saves neither any work.
TCA = {"dim": DIM, "reg": 1e15, "lengths": "keep"}
CASES = {
    "coral": ("coral", {"reg": REG}),
    "sa": ("sa", {"dim": DIM}),
    "ot-linear": ("ot-linear", {"reg": REG}),
    "tca linear": ("tca", TCA | {"kernel": "linear"}),
    "tca rbf": ("tca", TCA | {"kernel": "rbf", "width": 0.5}),
}


def draw(count):
    """Return a source, its labels and a distorted target, each standardised."""
    rng = np.random.default_rng(count)
    y = rng.integers(CLASSES, size=2 * count)
    hidden = 0.7 * rng.normal(size=(CLASSES, DIM))[y] + rng.normal(size=(2 * count, DIM))
    x = hidden @ rng.normal(size=(DIM, WIDTH)) + 3 * rng.normal(size=(2 * count, WIDTH))
    x[count:] += 0.03 * x[count:] @ rng.normal(size=(WIDTH, WIDTH))
    source, target = ((part - part.mean(axis=0)) / part.std(axis=0) for part in np.split(x, 2))
    return source, y[:count], target


def our_features(case, x, y, target):
    from dacli.core.labeled import Labeled
    from dacli.core.parallel import serial_blas
    from dacli.core.rows import Rows
    from dacli.methods import Task
    from dacli.pipeline.settings import build_method

    source = Labeled(Rows.of(x), y, tuple(map(str, range(CLASSES))))
    with serial_blas():
        adapted = build_method(*CASES[case]).adapt(Task((source,), Rows.of(target), Idle(), 0))
        return [rows.dense() for rows in adapted.aligned]


class Idle:
    """Stands for a classifier and its model, and does no work."""

    def for_signed_features(self):
        return self

    def fit(self, data, seed):
        return self

    def probabilities(self, rows):
        return None


def our_labels(case, x, y, target):
    from dacli.classifiers.logistic import Logistic
    from dacli.pipeline.settings import ModelSettings, build_method
    from dacli.pipeline.solve import solve

    sources = {"source": (x, y.astype("U1"))}
    solution = solve(sources, target, ModelSettings(Logistic(), ()), build_method(*CASES[case]))
    return solution.adapted.probabilities.argmax(axis=1)


def peer_features(case, x, y, target):
    if case == "ot-linear":
        from ot.da import LinearTransport

        return LinearTransport(reg=REG).fit(Xs=x, Xt=target).transform(Xs=x), target

    import skada

    if case == "coral":
        adapter = skada.CORALAdapter(reg=REG / (1 + REG))
    elif case == "sa":
        adapter = skada.SubspaceAlignmentAdapter(DIM, random_state=0)
    else:
        adapter = skada.TransferComponentAnalysisAdapter(CASES[case][1]["kernel"], DIM, mu=1e-12)
    domains = np.repeat([1, -2], [len(x), len(target)])
    return np.split(adapter.fit_transform(np.vstack([x, target]), sample_domain=domains), [len(x)])


def peer_labels(case, x, y, target):
    from sklearn.linear_model import LogisticRegression

    source, target = peer_features(case, x, y, target)
    if case.startswith("tca"):
        # As dacli does, so that the classifier's penalty means the same.
        center, scale = source.mean(axis=0), np.sqrt(WIDTH / source.var(axis=0).sum())
        source, target = (source - center) * scale, (target - center) * scale
    return LogisticRegression(C=0.1).fit(source, y).predict(target)


def timed(work, *arguments):
    """Repeat for a second after the first call, which may load libraries, unless that was slow."""
    seconds = []
    while not seconds or (seconds[0] < SLOW and sum(seconds[1:]) < 1 and len(seconds) < 8):
        started = time.perf_counter()
        result = work(*arguments)
        seconds.append(time.perf_counter() - started)
    return seconds, result


def measure(features, labels, case, count):
    """Return the seconds of the method, to labels, and of the first call; and the labels.

    Slow work is done only once, so its method is not timed alone.
    """
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    warnings.simplefilter("ignore")
    problem = draw(count)
    whole, answer = timed(labels, case, *problem)
    if whole[0] >= SLOW:
        return (None, whole[0], whole[0]), answer
    alone, _ = timed(features, case, *problem)
    if min(whole) < SLOW / 8:
        # NumPy's and SciPy's threads can get in each other's way, so one thread is tried too.
        with threadpool_limits(1):
            whole += timed(labels, case, *problem)[0]
            alone += timed(features, case, *problem)[0]
    return (min(alone), min(whole), whole[0]), answer


def compare(case, count, patience):
    """Return the table's row, and whether the answers agree as far as there are any."""

    def isolated(*side):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply_async(measure, (*side, case, count)).get(patience)

    title = [case, "POT" if case == "ot-linear" else "skada", f"{count:,}"]
    ours, our_answer = isolated(our_features, our_labels)
    try:
        theirs, their_answer = isolated(peer_features, peer_labels)
    except (multiprocessing.TimeoutError, MemoryError) as error:
        limit = "out of memory" if isinstance(error, MemoryError) else f"> {patience:g}"
        return [*title, "", f"{ours[1]:.3f} / {limit}", "", ""], True
    agreement = 100 * np.mean(our_answer == their_answer)
    pairs = zip(ours, theirs, strict=True)
    cells = [f"{a:.3f} / {b:.3f} ({b / a:.1f}x)" if a and b else "" for a, b in pairs]
    return [*title, *cells, f"{agreement:.1f}"], agreement >= LEAST_AGREEMENT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 10_000], help="per domain")
    parser.add_argument("--patience", type=float, default=60, help="seconds per process")
    options = parser.parse_args()
    results = [compare(c, n, options.patience) for c in options.cases for n in options.sizes]
    times = ("method (s)", "to labels (s)", "first call (s)")
    header = ("dacli", "peer", "samples", *times, "same label (%)")
    print(Table(header, [row for row, _ in results], "llrrrrr").markdown())
    if not all(agreed for _, agreed in results):
        sys.exit(f"the two sides agree on less than {LEAST_AGREEMENT}% of the labels")


if __name__ == "__main__":
    main()
