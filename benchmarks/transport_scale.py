"""Measure transport on problems that do not fit in memory, and print Markdown tables.

    python benchmarks/transport_scale.py [solver] [methods] [batches]

solver:  `couple` and `carry` at 50,000 x 50,000 x 64, with the passes over the costs counted.
methods: every transport method at 100,000 x 100,000 x 32.
batches: the accuracy that batches cost, at a size where the whole coupling is quick too.

Each row is a fresh process, and its memory includes the data.
"""

import argparse
import multiprocessing
import resource
import time
import warnings

import numpy as np
from transport_methods import adapt
from transport_problems import CLASSES, labelled, make_problem

from dacli.numerics.transport import couple
from dacli.numerics.transport.gains import Gains
from dacli.report.tables import Table

COUPLING_METHODS = "ot", "ot-map", "ot-class", "ot-unbalanced", "jdot"
BATCH = 4000
TASKS = {
    "32 features, overlapping": (32, 2.5),
    "32 features, apart": (32, 8.0),
    "4 features": (4, 4.0),
}


def in_fresh_process(work, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, arguments)


def spent(started):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 977
    return f"{time.perf_counter() - started:.1f}", f"{peak:,.0f}"


def solver_row(problem, reg, rows, seed):
    source, target = make_problem(problem, rows, seed)
    entries, multiplied = [], Gains._multiplied

    def counted(*call):
        entries.append((block := multiplied(*call)).size)
        return block

    Gains._multiplied = counted
    started = time.perf_counter()
    coupling = couple(source, target, reg)
    coupling.carry(np.eye(CLASSES)[np.arange(rows) % CLASSES])
    passes = sum(entries) / len(source) / len(target)
    title = {None: "default", 0: "exact"}.get(reg, str(reg))
    return [title, *spent(started), f"{passes:.1f}", f"{coupling.marginal_error:.0e}"]


def accuracy(name, task, **parameters):
    warnings.simplefilter("ignore")
    *given, truth = task
    return 100 * np.mean(adapt(name, *given, **parameters).probabilities.argmax(axis=1) == truth)


def method_row(name, rows, seed):
    task = labelled(np.random.default_rng(seed), rows, 32)
    started = time.perf_counter()
    score = accuracy(name, task)
    return [name, *spent(started), f"{score:.1f}"]


def solver_table(options):
    calls = [(options.problem, reg, options.rows or 50_000) for reg in (0.05, 0.01, None, 0)]
    rows = [in_fresh_process(solver_row, *call, options.seed) for call in calls]
    return Table(["reg", "seconds", "MB", "passes", "marginal error"], rows, "lrrrr")


def methods_table(options):
    size, names = options.rows or 100_000, options.methods or (*COUPLING_METHODS, "ot-linear")
    rows = [in_fresh_process(method_row, name, size, options.seed) for name in names]
    return Table(["method", "seconds", "MB", "accuracy (%)"], rows, "lrrr")


def batches_table(options):
    rng = np.random.default_rng(options.seed)
    tasks = [labelled(rng, options.rows or 3 * BATCH, *terms) for terms in TASKS.values()]

    def cell(name, task):
        return " / ".join(f"{accuracy(name, task, batch=batch):.1f}" for batch in (0, BATCH))

    names = options.methods or COUPLING_METHODS
    rows = [[name, *(cell(name, task) for task in tasks)] for name in names]
    return Table(["whole / in batches (%)", *TASKS], rows, "lrrr")


def main():
    tables = {"solver": solver_table, "methods": methods_table, "batches": batches_table}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(tables))
    parser.add_argument("--rows", type=int, help="a side")
    parser.add_argument("--problem", default="standard", help="for the solver")
    parser.add_argument("--methods", nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="solver and methods at 15,000 rows")
    options = parser.parse_args()
    options.rows = options.rows or (15_000 if options.quick else None)
    for part in options.parts or (("solver", "methods") if options.quick else tables):
        print(tables[part](options).markdown(), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
