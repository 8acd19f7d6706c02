"""The parameters and the results that the transport methods have in common."""

import numpy as np

from dacli.classifiers import Model
from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.numerics.transport import DEFAULT_TOL, Coupling

_LEAST_PROBABILITY = 1e-6
"""Some classifiers rule a class out altogether, which must not cost infinitely much."""


def reg_param(exact: bool = True) -> float | None:
    zero = "0 is the exact problem, and " if exact else ""
    return param(
        None,
        f"Entropic weight as a share of the mean cost; {zero}`auto` follows how much the costs "
        "differ.",
        ge=0 if exact else None,
        gt=None if exact else 0,
    )


def tol_param() -> float:
    return param(DEFAULT_TOL, "Bound on the L1 error of both marginals together.", gt=0)


def rounds_param() -> int:
    return param(10, "The most couplings to solve; it stops when the labels settle.", ge=1)


def label_losses(model: Model, rows: Rows) -> Array:
    """Return (classes, rows): the model's log loss if that row had that class."""
    return -np.log(np.maximum(model.probabilities(rows), _LEAST_PROBABILITY)).T


def coupling_details(coupling: Coupling) -> dict[str, float]:
    return {"distance": coupling.distance, "marginal_error": coupling.marginal_error}
