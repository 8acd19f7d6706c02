"""Couplings whose cost follows the labels that the last coupling gave the target."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labeled import Labeled
from dacli.core.progress import progress
from dacli.numerics.transport import Coupling

_SETTLED_PER_TOL = 10
"""The labels of two solves of one problem can differ by a few times the tolerance."""


class LastRound(NamedTuple):
    coupling: Coupling
    shares: Array
    """(target rows, classes): each class's share of what a row receives."""
    details: dict[str, float]


def couple_in_rounds(
    source: Labeled, solve: Callable[[Array | None], Coupling], rounds: int, tol: float
) -> LastRound:
    """Call `solve` with the last round's shares, at first with None, until they settle."""
    one_hot = source.one_hot()
    details: dict[str, float] = {"rounds": 1}
    with progress("Rounds of transport", rounds) as advance:
        coupling = solve(None)
        shares = coupling.carry(one_hot)
        advance()
        for done in range(2, rounds + 1):
            del coupling  # Before the next one takes as much memory again.
            coupling = solve(shares)
            before, shares = shares, coupling.carry(one_hot)
            change = float(np.abs(shares - before).sum(axis=1).mean() / 2)
            details = {"rounds": done, "last_change": change}
            advance()
            if change <= _SETTLED_PER_TOL * tol:
                break
    return LastRound(coupling, shares, details)
