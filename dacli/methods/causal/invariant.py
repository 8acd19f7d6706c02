"""What CIP, DIP and CIRM share as classifiers: least squares on one -1/+1 column per class."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dacli.classifiers.linear import LinearModel
from dacli.core.arrays import Array
from dacli.core.errors import add_note
from dacli.core.params import param
from dacli.methods.alignment.mapped import behind, mapped
from dacli.methods.base import Adapted, Method, Task
from dacli.methods.causal.decision import Discriminant, Largest
from dacli.methods.signed_sums import SignedSums
from dacli.scm.estimators import Estimators
from dacli.scm.least_squares import DEFAULT_PENALTY, LeastSquares
from dacli.scm.moments import LinearFit, Moments
from dacli.scm.ridge import LeaveOneOut
from dacli.scm.training import Training

_LITTLE_KEPT = 0.5


@dataclass(frozen=True)
class Blend:
    """Fits, the moments that each was made from, and each one's share in the prediction."""

    fits: Sequence[LinearFit]
    moments: Sequence[Moments]
    shares: Array = field(default_factory=lambda: np.ones(1))
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class InvariantClassifier(Method):
    uses_classifier = False

    penalty: float | None = param(
        None,
        "Weight of the constraint; `auto` is the root of the source's size, and at least 10.",
        ge=0,
    )
    ridge: float | None = param(
        None, "Added to each feature's variance; `auto` is by leave-one-out on the sources.", ge=0
    )
    decision: str = param(
        "discriminant",
        "Linear discriminant analysis of the scores, or simply the largest score.",
        choices=("discriminant", "largest"),
    )
    columns: int = param(
        4096, "Features are summed into this many, if they and the source samples are more.", ge=1
    )

    @abstractmethod
    def estimate(self, given: Estimators) -> Blend:
        """Fit the scores."""

    def adapt(self, task: Task) -> Adapted:
        width = task.target.width
        side = min(width, len(task.source.y))
        if side <= self.columns:
            return self._solved(task)
        add_note(
            f"the {width:,} features were added up, with random signs, into {self.columns:,}; "
            f"-p columns={side} is exact"
        )
        sums = SignedSums.drawn(width, self.columns, task.seed)
        sources = tuple(replace(each, rows=mapped(each.rows, [sums])) for each in task.sources)
        adapted = self._solved(replace(task, sources=sources, target=mapped(task.target, [sums])))
        assert adapted.model is not None
        return replace(adapted, model=behind([sums], adapted.model))

    def _solved(self, task: Task) -> Adapted:
        sources = {
            f"source {number}": (source.rows, 2 * source.one_hot() - 1)
            for number, source in enumerate(task.sources, 1)
        }
        training = Training.of(sources, task.target)
        held_out = LeaveOneOut(training)
        ridge = held_out.best_ridge() if self.ridge is None else self.ridge
        training.require_enough(ridge)
        # Exact in the limit, yet far below the samples, or their noise would act as a constraint.
        growing = max(DEFAULT_PENALTY, round(len(task.source.y) ** 0.5, 0))
        solver = LeastSquares(growing if self.penalty is None else self.penalty, ridge)
        # Sources count by their size, so that a handful of rows cannot outweigh thousands.
        given = Estimators(
            training.sources, training.sizes, training.target_mean, solver, has_classes=True
        )
        blend = self.estimate(given)

        each = list(map(self._rule(given, held_out).logits, blend.fits, blend.moments))
        logits = training.lift(LinearFit.blend(each, blend.shares))
        model = LinearModel(np.zeros(task.target.width), logits.coefficients, logits.intercept)
        scores = training.lift(LinearFit.blend(blend.fits, blend.shares))
        shape = (len(task.source.classes),)
        return Adapted(
            model.probabilities(task.target),
            model,
            details={"signal_kept": self._signal_kept(blend, solver), **blend.details},
            chosen={"penalty": solver.penalty, "ridge": ridge},
            aligned=(task.source.rows.map(scores, shape), task.target.map(scores, shape)),
        )

    def _rule(self, given: Estimators, held_out: LeaveOneOut) -> Discriminant | Largest:
        """Return the rule that is as sure as plain least squares is right on held-out rows."""
        scores, classes = held_out.predictions(given.solver.ridge), held_out.y.argmax(axis=1)
        if self.decision == "largest":
            return Largest.calibrated(scores, classes)
        plain = given.solver.fit(given.pooled)
        return Discriminant.calibrated(scores, classes, plain, given.pooled)

    def _signal_kept(self, blend: Blend, solver: LeastSquares) -> float:
        """Return the share that the constraint leaves of the variance that the features explain."""
        heaviest = int(blend.shares.argmax())
        moments = blend.moments[heaviest]
        kept, whole = (
            np.vdot(fit.coefficients, moments.cov_xy)
            for fit in (blend.fits[heaviest], solver.fit(moments))
        )
        share = float(np.clip(kept / whole, 0, 1)) if whole > 0 else 1.0
        if share < _LITTLE_KEPT:
            add_note(
                f"the constraint leaves {share:.0%} of what the features tell about the label: the "
                "domains differ in the very directions that tell the classes apart; check the "
                f"assumption (`dacli methods {self.name}`), or lower -p penalty"
            )
        return share
