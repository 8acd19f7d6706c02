"""The default method."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dacli.classifiers.held_out import held_out_scores
from dacli.core.arrays import Array
from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.methods.auto.estimate import MODEL_ERROR, Estimate, Signs, margin, with_confidence
from dacli.methods.auto.evidence import concentration
from dacli.methods.auto.portfolio import Portfolio
from dacli.methods.base import Adapted, Method, Task
from dacli.methods.priors.reweighted import Reweighted
from dacli.methods.priors.shares import TargetShares, estimated_shares
from dacli.methods.shift import Shift
from dacli.numerics.softmax import fit_temperature

_FEWEST_TO_ADAPT = 10
_FOLDS, _ENOUGH_HELD_OUT = 5, 3000
_UNSEEN_SHIFT = 0.04
"""The estimate's error where the tests find no shift, or label shift alone; as `MODEL_ERROR`."""


@dataclass(frozen=True, kw_only=True)
class Auto(Method):
    """Test what kind of shift there is, and combine the classifiers that suit it.

    Assumption: the target's classes are the source's, and lie nearer to their own than to others
        once the domains' means and scales are matched.
    Formula: without a shift, the source model; under label shift alone, that model with shares
        estimated by EM; else a weighted mean of logistic regression, neighbours' votes smoothed
        over the target's graph, a self-trained linear discriminant and a graph-regularised kernel
        classifier, each weighted by the evidence for its assumption.
    Reference: docs/auto.md.
    """

    name = "auto"

    def adapt(self, task: Task) -> Adapted:
        return self.adapt_unscaled(task, task)

    def adapt_unscaled(self, task: Task, unscaled: Task) -> Adapted:
        plain = task.source_model.probabilities(task.target)
        with progress("Testing for a shift"):
            shift = Shift.of(unscaled.source, unscaled.target, task.seed)
        if not shift.present:
            why = f"no sign of a shift (p = {shift.p_value:.2g})"
            return _kept(task, plain, why, _UNSEEN_SHIFT)
        if len(plain) < _FEWEST_TO_ADAPT:
            why = "the target differs, but has too few rows to adapt to"
            return _kept(task, plain, why, MODEL_ERROR)
        if shift.by_shares_alone and (found := estimated_shares(task, "em", plain)):
            return _reweighted(task, found)
        with progress("Adapting"):
            return _combined(Portfolio.of(unscaled, plain))


def _kept(task: Task, plain: Array, why: str, error: float) -> Adapted:
    """Keep the source model's labels, with probabilities that held-out source rows bear out."""
    source, model = task.source, task.source_model

    def score(kept: Array, held: Array) -> Array:
        fitted = task.classifier.fit(source.take(kept), task.seed)
        return fitted.probabilities(source.rows.take(held))

    held, held_out = held_out_scores(source, score, _FOLDS, _ENOUGH_HELD_OUT)
    probabilities, accuracy = plain, 1 / len(source.classes)
    if len(held_out):
        accuracy = float(np.mean(held_out.argmax(axis=1) == held.y))
        temperature = fit_temperature(np.log(held_out + 1e-12), held.y)
        model = Reweighted(model, 1 / temperature, np.ones(len(source.classes)))
        probabilities = model.adjust(plain)
    details = _details("source model", why, accuracy, (max(len(held_out), 1), len(plain)), error)
    return Adapted(probabilities, model, details)


def _reweighted(task: Task, found: TargetShares) -> Adapted:
    model = found.model(task)
    probabilities = model.probabilities(task.target)
    details = _details(
        "source model, with the target's class shares",
        "a change of class shares explains the shift",
        float(probabilities.max(axis=1).mean()),
        (len(task.source.y), len(probabilities)),
        _UNSEEN_SHIFT,
    )
    return Adapted(probabilities, model, details | found.details(task.source))


def _combined(portfolio: Portfolio) -> Adapted:
    consensus = portfolio.consensus
    # The line never learns from the target, so it cannot have talked itself into its labels.
    confidence = (2 * float(consensus.max(axis=1).mean()) + portfolio.line.confidence) / 3
    signs = Signs(confidence, concentration(consensus.argmax(axis=1)), consensus.shape[1])
    ranked = sorted(portfolio.members, key=lambda member: -member.weight)
    details = _details(
        ", ".join(f"{member.name} {member.weight:.0%}" for member in ranked),
        "; ".join(["more than the class shares changed", *portfolio.reasons]),
        signs.accuracy(),
        (len(consensus),),
        MODEL_ERROR,
    )
    space = next(member.space for member in ranked if member.space)
    return Adapted(
        with_confidence(consensus, signs.accuracy()),
        details=details | {"raw_confidence": round(100 * confidence, 1)},
        aligned=(space.whole_source, Rows.of(space.target)),
    )


def _details(
    chosen: str, why: str, accuracy: float, counts: tuple[int, ...], error: float
) -> dict[str, Any]:
    estimate = Estimate.around(accuracy, margin(accuracy, counts, error))
    return {
        "chosen": chosen,
        "because": why,
        "estimated_accuracy": estimate.accuracy,
        "estimated_interval": [estimate.low, estimate.high],
    }
