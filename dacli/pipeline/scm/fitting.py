"""Fitting the estimators that the user chose, on exact moments or on samples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError, unknown_name
from dacli.core.params import Configurable, param
from dacli.core.rows import Rows
from dacli.scm.estimators import ESTIMATORS, Estimators
from dacli.scm.least_squares import DEFAULT_PENALTY, LeastSquares, SingularSystem, Undefined
from dacli.scm.model import CausalModel
from dacli.scm.moments import LinearFit
from dacli.scm.ridge import LeaveOneOut
from dacli.scm.training import Training

TARGET_ORACLE = "OLSTar"
ORACLES = (TARGET_ORACLE, "Causal")
"""They know what no estimator can: the target's labels, or the label's equation."""

_NEED_SEVERAL = ("CIP", "marginal-CIP", "CIRM", "CIRMweigh")


@dataclass(frozen=True, kw_only=True)
class Regularization(Configurable):
    """The settings of the finite-sample estimators."""

    name = "scm"

    penalty: float = param(DEFAULT_PENALTY, "Weight of the constraint.", ge=0)
    ridge: float | None = param(None, "Added to each feature's variance.", ge=0)


@dataclass(frozen=True)
class EstimatorChoice:
    """What the user asked for; None and no names leave it to the defaults."""

    names: Sequence[str] = ()
    base: str | None = None
    """The source of the estimators that use only one."""
    penalty: float | None = None
    ridge: str | None = None

    @property
    def regularization(self) -> Regularization:
        penalty = DEFAULT_PENALTY if self.penalty is None else self.penalty
        return Regularization.configured({"penalty": penalty, "ridge": self.ridge or 0})

    def among(self, known: Sequence[str]) -> list[str]:
        """Return the chosen names as `known` spells and orders them."""
        for name in self.names:
            if _plain(name) not in map(_plain, known):
                raise unknown_name("estimator", name, known)
        chosen = set(map(_plain, self.names or known))
        return [name for name in known if _plain(name) in chosen]


@dataclass(frozen=True)
class Fits:
    by_name: dict[str, LinearFit]
    base: str
    notes: list[str]
    settings: Mapping[str, float] = field(default_factory=dict)
    """The penalty and the ridge; empty for the population estimators."""
    drift: Array | None = None
    """The standard deviation across sources of each feature's mean given the label."""


def population_fits(model: CausalModel, choice: EstimatorChoice) -> Fits:
    sources = tuple(map(model.moments, model.sources))
    target_mean = model.moments(model.target).mean_x
    given = Estimators(sources, _equal_shares(len(sources)), target_mean, exact_solver(model))
    return _fit(given, [source.name for source in model.sources], choice, lambda fit: fit)


def exact_solver(model: CausalModel) -> LeastSquares:
    remedy = "give each feature a variance above 0, or make the effects smaller"
    return LeastSquares(features=model.features, remedy=remedy)


def sample_fits(
    sources: Mapping[str, tuple[Array, Array]],
    target: Array,
    features: tuple[str, ...],
    choice: EstimatorChoice,
) -> Fits:
    """Fit on each source's features (n, d) and labels (n, 1), and on the target's features."""
    settings = choice.regularization
    labelled = {repr(name): (Rows.of(x), y) for name, (x, y) in sources.items()}
    training = Training.of(labelled, Rows.of(target))
    ridge = LeaveOneOut(training).best_ridge() if settings.ridge is None else settings.ridge
    training.require_enough(ridge)
    remedy = "give a larger --ridge, or --ridge auto"
    # The coordinates of wide data are not features, and have no names.
    solver = LeastSquares(settings.penalty, ridge, () if training.space else features, remedy)
    given = Estimators(training.sources, _equal_shares(len(sources)), training.target_mean, solver)
    fits = _fit(given, list(sources), choice, training.lift)
    drift = None
    if len(sources) > 1 and all(source.var_y.all() for source in given.sources):
        drift = np.linalg.norm(training.lift_directions(given.invariance.T), axis=1)
    return replace(fits, settings={"penalty": settings.penalty, "ridge": ridge}, drift=drift)


def _fit(
    given: Estimators,
    sources: list[str],
    choice: EstimatorChoice,
    lift: Callable[[LinearFit], LinearFit],
) -> Fits:
    base = choice.base or sources[0]
    if base not in sources:
        raise unknown_name("--base source", base, sources)
    fits: dict[str, LinearFit] = {}
    remarks: dict[str, list[str]] = {}
    failures: list[InputError] = []
    for name in choice.among([*ORACLES, *ESTIMATORS]):
        if name in ORACLES:
            continue
        try:
            fits[name] = lift(ESTIMATORS[name](given, given.sources[sources.index(base)]))
        except (SingularSystem, Undefined) as cause:
            failures.append(cause)
            remarks.setdefault(f"could not be fitted: {cause}", []).append(name)
            continue
        if len(sources) == 1 and name in _NEED_SEVERAL:
            remark = "came out equal to OLSSrc, since one source leaves nothing to compare"
            remarks.setdefault(remark, []).append(name)
        elif not fits[name].coefficients.any():
            remark = "came out constant, since no permitted direction tells of the label"
            remarks.setdefault(remark, []).append(name)
    if failures and not fits:
        raise failures[0]
    return Fits(fits, base, [f"{', '.join(names)} {text}" for text, names in remarks.items()])


def _equal_shares(count: int) -> Array:
    return np.full(count, 1 / count)


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
