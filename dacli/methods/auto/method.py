"""The default method."""

from dataclasses import dataclass
from typing import Any

from dacli.core.progress import progress
from dacli.core.rows import Rows
from dacli.methods.auto.estimate import MODEL_ERROR, Estimate, Signs, margin, with_confidence
from dacli.methods.auto.evidence import concentration
from dacli.methods.auto.portfolio import Portfolio
from dacli.methods.auto.source_model import tempered_source_model
from dacli.methods.base import Adapted, Method, Task
from dacli.methods.priors.shares import TargetShares, estimated_shares
from dacli.methods.shift import Shift

_FEWEST_TO_ADAPT = 10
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
        with progress("Testing for a shift"):
            shift = Shift.of(unscaled.source, unscaled.target, task.seed)
        if not shift.present:
            why = f"no sign of a shift (p = {shift.p_value:.2g})"
            return _kept(task, why, _UNSEEN_SHIFT)
        if len(task.target) < _FEWEST_TO_ADAPT:
            why = "the target differs, but has too few rows to adapt to"
            return _kept(task, why, MODEL_ERROR)
        plain = task.source_model.probabilities(task.target)
        if shift.by_shares_alone and (found := estimated_shares(task, "em", plain)):
            return _reweighted(task, found)
        with progress("Adapting"):
            return _combined(task, Portfolio.of(task, unscaled, plain))


def _kept(task: Task, why: str, error: float) -> Adapted:
    model, hits = tempered_source_model(task)
    accuracy = float(hits.mean()) if len(hits) else 1 / len(task.source.classes)
    reach = margin(accuracy, [len(hits) or 1, len(task.target)], error)
    details = _details("source model", why, Estimate.around(accuracy, reach, reach))
    return Adapted(model.probabilities(task.target), model, details)


def _reweighted(task: Task, found: TargetShares) -> Adapted:
    model = found.model(task)
    probabilities = model.probabilities(task.target)
    accuracy = float(probabilities.max(axis=1).mean())
    reach = margin(accuracy, [len(task.source.y), len(probabilities)], _UNSEEN_SHIFT)
    details = _details(
        "source model, with the target's class shares",
        "a change of class shares explains the shift",
        Estimate.around(accuracy, reach, reach),
    )
    return Adapted(probabilities, model, details | found.details(task.source))


def _combined(task: Task, portfolio: Portfolio) -> Adapted:
    consensus = portfolio.consensus
    signs = Signs(
        confidence=(float(consensus.max(axis=1).mean()) + portfolio.confidence) / 2,
        concentration=concentration(consensus.argmax(axis=1)),
        source_concentration=concentration(task.source.y),
        source_accuracy=portfolio.source_accuracy,
        classes=consensus.shape[1],
    )
    ranked = sorted(portfolio.members, key=lambda member: -member.weight)
    details = _details(
        ", ".join(f"{each.name} {each.weight:.0%}" for each in ranked if each.weight >= 0.01),
        "; ".join(["more than the class shares changed", *portfolio.reasons]),
        signs.estimate(len(consensus)),
    )
    details |= {
        "own_scaling": portfolio.views.features.description,
        "source_accuracy": round(100 * signs.source_accuracy, 1),
        "raw_confidence": round(100 * signs.confidence, 1),
    }
    space = next(member.space for member in ranked if member.space)
    return Adapted(
        with_confidence(consensus, signs.accuracy()),
        details=details,
        aligned=(space.whole_source, Rows.of(space.target)),
    )


def _details(chosen: str, why: str, estimate: Estimate) -> dict[str, Any]:
    return {
        "chosen": chosen,
        "because": why,
        "estimated_accuracy": estimate.accuracy,
        "estimated_interval": [estimate.low, estimate.high],
    }
