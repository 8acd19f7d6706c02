"""`couple` and `carry` beside POT's fastest variant and precision that reach the same error.

Memory is what one solve adds to the process.
"""

from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from benchmarks.calls import imported
from benchmarks.checks import Verdict
from benchmarks.clouds import DRAWS, class_values, drawn, marginal_error, public
from benchmarks.comparing import TWICE, Case, Target
from benchmarks.measuring import Side
from dacli import couple

TOL = 1e-4
REGS = 0.05, 0.01, 0
POINTS, PAST_MEMORY = 4000, 50_000
MAIN = "standard", "heavy tails", "unequal classes and sizes", "2 features", "1,000 features"
MAIN += "tied costs", "digits"
SEARCH_SECONDS = 3
"""For each variant of POT, to find out how many iterations it needs."""
LEAN = Target(megabytes=1000, passes=6)


class Answer(NamedTuple):
    distance: float
    values: np.ndarray
    error: float


def coupled(reg, source, target, tol=TOL):
    coupling = couple(source, target, reg, tol)
    return coupling, coupling.carry(class_values(len(source)))


def our_answer(result) -> Answer:
    coupling, values = result
    return Answer(coupling.distance, values, marginal_error(coupling.plan()))


def their_answer(result) -> Answer:
    plan, costs, values = result
    distance = np.sqrt(np.einsum("ij,ij->", plan, costs, dtype=np.float64))
    return Answer(float(distance), values, marginal_error(plan))


def few(source, target):
    # More than 2,000 distinct points make dacli load its compiled simplex.
    return source[:2500], target[:20]


@cache
def pot_settings(problem, reg):
    return imported("sinkhorn", "best_settings", *problem(), reg, TOL, SEARCH_SECONDS)


def side(name, work, problem, answer=None):
    return Side(name, work, problem, few, answer=answer, net_memory=bool(answer))


def pot(problem, reg):
    settings = pot_settings(problem, reg)
    work = partial(imported, "sinkhorn", "carried", reg, settings)
    return side(f"POT {settings.method}, {settings.dtype}", work, problem, their_answer)


def same_coupling(problem, reg, ours: Answer, theirs: Answer) -> Verdict:
    def same_values(other: Answer) -> bool:
        return np.abs(ours.values - other.values).sum(axis=1).mean() <= 20 * TOL

    settings = pot_settings(problem, reg)
    if not settings.enough:
        theirs = our_answer(coupled(reg, *problem(), TOL / 10))
    elif reg and not same_values(theirs):
        # Sinkhorn's slowest errors are much larger in the plan than in its marginals.
        longer = replace(settings, iterations=3 * settings.iterations)
        theirs = their_answer(imported("sinkhorn", "carried", reg, longer, *problem()))
    gap = abs(ours.distance / theirs.distance - 1)
    # Counting and POT's run round differently, so its error may be a hair above the tolerance.
    feasible = ours.error <= TOL and theirs.error <= 1.1 * TOL
    # Exact plans can differ at one cost.
    same = gap <= 1e-3 and same_values(theirs) if reg else gap <= 1e-9
    text = f"distance within {gap:.0e}" + ("" if settings.enough else " of a tighter solve")
    return Verdict(bool(feasible and same), text, unfinished=not settings.enough)


def title(name, size, reg):
    return f"couple {f'reg={reg}' if reg else 'exact'}, {name}, {size:,} points"


def cases_on(setting, names, points=POINTS):
    draws, size = DRAWS | (public(setting.data) if setting.data else {}), setting.size(points)
    target = Target(ratio=2, memory_share=0.25) if points >= POINTS else TWICE
    for name in filter(draws.__contains__, names):
        problem = partial(drawn, draws[name], size, setting.seed)
        for reg in REGS:
            ours = side("dacli", partial(coupled, reg), problem, our_answer)
            check = partial(same_coupling, problem, reg)
            yield Case(title(name, size, reg), ours, check, partial(pot, problem, reg), target)


def cases(setting):
    yield from cases_on(setting, MAIN)


def counting_passes(reg, source, target):
    """Return the marginal error, and how often all costs were computed."""
    from dacli.numerics.transport.gains import Gains

    entries, multiplied = [], Gains._multiplied

    def counted(*call):
        entries.append((block := multiplied(*call)).size)
        return block

    Gains._multiplied = counted
    coupling, _ = coupled(reg, source, target)
    Gains._multiplied = multiplied
    return coupling.marginal_error, sum(entries) / len(source) / len(target)


def past_memory(setting):
    def check(answer):
        error, passes = answer
        return Verdict(bool(error <= TOL), f"error {error:.0e}", passes=passes)

    size = setting.size(PAST_MEMORY)
    problems = [partial(drawn, DRAWS["standard"], n, setting.seed) for n in (size, size // 10)]
    for reg in REGS:
        ours, tenth = (side("dacli", partial(counting_passes, reg), each) for each in problems)
        yield Case(title("standard", size, reg), ours, check, None, LEAN, tenth)
