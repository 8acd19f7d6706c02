"""The transport methods beside POT's and skada's, with dacli's additions off and equal rounds."""

from functools import partial

import numpy as np

from benchmarks.calls import adapted, call, imported
from benchmarks.checks import Verdict
from benchmarks.comparing import Case
from benchmarks.problems import Drawn, moved
from dacli.numerics.transport import DEFAULT_TOL, solver_for

ROUNDS = 3
LARGEST_GAP = 0.01
# More than 2,000 points in all make dacli load its compiled simplex.
WARM_UP_ROWS = 1001


def same_probabilities(ours, theirs) -> Verdict:
    """The gap is half the L1 distance, as a mean over the target."""
    gap = float(np.abs(ours - theirs).sum(axis=1).mean() / 2)
    return Verdict(gap <= LARGEST_GAP, f"gap {gap:.4f}")


def cases_on(problem):
    x, _, target = problem()
    solver, step = solver_for(x, target, None, DEFAULT_TOL), x.mean(axis=0) - target.mean(axis=0)
    mean_cost = float(x.var(axis=0).sum() + target.var(axis=0).sum() + step @ step)
    eps, scale = float(solver.reg) * mean_cost, float(solver.length) ** 2
    methods = {
        "ot-map": {"spread": 0},
        "ot-class": {"spread": 0, "eta": 1, "smoothing": len(target) / 1000, "rounds": ROUNDS},
        "ot-unbalanced": {"rho": 1, "alpha": 0, "translation": "none", "neighbours": 0},
        "jdot": {"reg": 0, "alpha": mean_cost / scale, "rounds": ROUNDS},
    }
    for name, parameters in methods.items():
        work = partial(adapted, "target_probabilities_", name, parameters, {"normalize": "none"})
        ours = call("dacli", work, problem, warm_up_rows=WARM_UP_ROWS)
        peer, dtype = ("skada", "float64") if name == "jdot" else ("POT, float32", "float32")
        theirs = partial(imported, "transport", "probabilities", name, ROUNDS, eps, scale, dtype)
        title = f"Adapter {name}, {problem}"
        yield Case(title, ours, same_probabilities, call(peer, theirs, problem))


def cases(setting):
    for count, share in ((2000, 1), (8000, 0.75)):
        yield from cases_on(Drawn(moved, setting.size(count), 64, setting.seed, share))
