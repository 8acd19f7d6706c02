"""Time the transport solver beside POT, check that they agree, and print the worst ratio first.

Each side goes from the two clouds to the carried values of ten classes. A time is the best of
several, without imports and compilation. Memory is what one solve adds to the peak of a fresh
process (on Linux). ">" marks a lower bound: POT had not met the tolerance when it was stopped, so
dacli's answer is compared with its own in float64 at a tighter tolerance.
"""

import argparse
import itertools
import multiprocessing
import re
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from transport_peer import Settings, best_settings, marginal_error, pot_solve
from transport_problems import CLASSES, PROBLEMS, SYNTHETIC, make_problem

from dacli.core.arrays import Array
from dacli.numerics.transport import Coupling, couple
from dacli.report.tables import Table

Result = TypeVar("Result")

TOL = 1e-4
LONGEST_REPEATED_SECONDS = 1.5
HEADER = "problem | shape | reg | POT's best | POT s | dacli s | ratio | POT MB | dacli MB | agree"
QUICK_PROBLEMS = ["standard", "2-features", "ties"]


class Row(NamedTuple):
    ratio: float
    agrees: bool
    cells: list[str]


def class_values(count: int) -> Array:
    return np.eye(CLASSES)[np.arange(count) % CLASSES]


def with_dacli(
    source: Array, target: Array, reg: float, tol: float = TOL
) -> tuple[Coupling, Array]:
    coupling = couple(source, target, reg, tol)
    return coupling, coupling.carry(class_values(len(source)))


def with_pot(source: Array, target: Array, reg: float, settings: Settings) -> tuple[Array, ...]:
    plan, costs = pot_solve(source, target, reg, settings)
    return plan, costs, len(target) * (plan.T @ class_values(len(source)).astype(plan.dtype))


def same_values(ours: Array, theirs: Array) -> bool:
    return bool(np.abs(ours - theirs).sum(axis=1).mean() <= 20 * TOL)


def best_time(work: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    best = np.inf
    # Idle BLAS threads keep spinning for a moment, on the cores that the next solver needs.
    time.sleep(0.3)
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
        if best > LONGEST_REPEATED_SECONDS:
            break
    return best, result


def added_megabytes(solve: Callable[..., object], source: Array, target: Array) -> float:
    """Run in a fresh process. The warm-up is large enough to load all that the solve needs."""

    def status(key: str) -> float:
        return int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 977

    solve(source[:2001], target[:20])
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = status("VmRSS")
    solve(source, target)
    return status("VmHWM") - before


def peak_memory(solve: Callable[..., object], source: Array, target: Array) -> str:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return f"{pool.apply(added_megabytes, (solve, source, target)):,.0f}"


def compare(name: str, size: int, reg: float, options: argparse.Namespace) -> Row:
    source, target = make_problem(name, size, options.seed)
    settings = best_settings(source, target, reg, TOL, options.patience)
    ours, theirs = partial(with_dacli, reg=reg), partial(with_pot, reg=reg, settings=settings)
    their_time, (plan, costs, their_values) = best_time(
        partial(theirs, source, target), options.repeats
    )
    their_distance = np.sqrt(np.einsum("ij,ij->", plan, costs, dtype=np.float64))
    # Counting and POT's run round differently, so its error may be a hair above the tolerance.
    agree = not settings.enough or marginal_error(plan) <= 1.1 * TOL
    del plan, costs
    our_time, (coupling, our_values) = best_time(partial(ours, source, target), 2 * options.repeats)
    if not settings.enough:
        reference, their_values = with_dacli(source, target, reg, TOL / 10)
        their_distance = reference.distance

    agree &= marginal_error(coupling.plan()) <= TOL
    agree &= abs(coupling.distance / their_distance - 1) <= (1e-3 if reg else 1e-9)
    if reg:  # Exact plans can differ at one cost.
        if settings.enough and not same_values(our_values, their_values):
            # Sinkhorn's slowest errors are much larger in the plan than in its marginals.
            longer = replace(settings, iterations=3 * settings.iterations)
            their_values = with_pot(source, target, reg, longer)[2]
        agree &= same_values(our_values, their_values)

    measure_memory = sys.platform == "linux" and name in options.memory
    memory = [peak_memory(f, source, target) if measure_memory else "" for f in (theirs, ours)]
    bound = "" if settings.enough else "> "
    cells = [
        name,
        f"{len(source):,} x {len(target):,} x {source.shape[1]:,}",
        f"{reg:g}" if reg else "exact",
        f"{settings.method}, {settings.dtype}" + (f", {settings.iterations} its" if reg else ""),
        f"{bound}{their_time:.3f}",
        f"{our_time:.3f}",
        f"{bound}{their_time / our_time:.1f}",
        *memory,
        ("yes" if settings.enough else "with itself") if agree else "NO",
    ]
    return Row(their_time / our_time, bool(agree), cells)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    names = {"nargs": "*", "choices": PROBLEMS, "metavar": "NAME"}
    parser.add_argument("--problems", default=SYNTHETIC, help=", ".join(PROBLEMS), **names)
    parser.add_argument("--memory", default=["standard"], help="where to measure it", **names)
    parser.add_argument("--sizes", nargs="+", type=int, default=[4000])
    parser.add_argument("--regs", nargs="+", type=float, default=[0.05, 0.01, 0])
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--patience", type=float, default=3, help="seconds per variant of POT")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help=", ".join(QUICK_PROBLEMS) + " only")
    options = parser.parse_args()

    problems = QUICK_PROBLEMS if options.quick else options.problems
    cases = itertools.product(problems, options.sizes, options.regs)
    rows = sorted(compare(*case, options) for case in cases)
    print(Table(HEADER.split(" | "), [row.cells for row in rows], "llllrrrrrl").markdown())
    print(f"\nGeometric mean ratio: {statistics.geometric_mean(row.ratio for row in rows):.1f}")
    return 0 if all(row.agrees for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
