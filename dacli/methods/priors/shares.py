"""A task's target shares, given or estimated."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dacli.classifiers import Model
from dacli.classifiers.held_out import held_out_scores
from dacli.core.arrays import Array
from dacli.core.errors import InputError, add_note
from dacli.core.labeled import Labeled
from dacli.core.progress import progress
from dacli.methods.base import Task
from dacli.methods.priors.estimators import bbse_shares, chance_of_difference, em_shares
from dacli.methods.priors.given import parse_shares
from dacli.methods.priors.reweighted import Reweighted

_LEAST_WEIGHT = 1e-6
_FOLDS = 5
_ENOUGH_HELD_OUT = 10_000


@dataclass(frozen=True)
class TargetShares:
    shares: Array
    reweighted: Reweighted
    """The source model's probabilities, corrected for them."""
    p_value: float | None = None
    """Of their difference from the source's, if they are estimated."""

    def row_weights(self, source: Labeled) -> Array:
        """Return the weights that give the source these shares."""
        return (self.shares / source.shares())[source.y]

    def model(self, task: Task) -> Model:
        """Return the classifier for a target with these shares."""
        if task.classifier.gives_posteriors:
            return self.reweighted
        weights = np.maximum(self.row_weights(task.source), _LEAST_WEIGHT)
        return task.classifier.fit(replace(task.source, weights=weights), task.seed)

    def details(self, source: Labeled) -> dict[str, Any]:
        both = {"source_priors": source.shares(), "target_priors": self.shares}
        named = {key: dict(zip(source.classes, both[key].tolist(), strict=True)) for key in both}
        return named | ({} if self.p_value is None else {"p_value": self.p_value})


def given_shares(task: Task, text: str) -> TargetShares:
    shares = parse_shares(text, task.source.classes)
    believed = task.source.shares() if task.classifier.learns_shares else 1.0
    return TargetShares(shares, Reweighted(task.source_model, 1.0, shares / believed))


def estimated_shares(task: Task, estimator: str, plain: Array) -> TargetShares | None:
    """Estimate them from the source model's probabilities on the target, if that can be done."""
    held, held_out = held_out_probabilities(task)
    if not len(held_out):
        add_note("with one source sample of each label, the target's shares cannot be estimated")
        return None
    calibrated = Reweighted.calibrated(task.source_model, held_out, held.y)
    at_source, at_target = map(calibrated.adjust, (held_out, plain))
    believed = at_source.mean(axis=0)
    if estimator == "em":
        shares = em_shares(at_target, believed)
    else:
        # Predicted as if all classes were equally common, or a rare one would hardly ever be.
        held_labels, target_labels = (
            np.eye(len(believed))[(each / believed).argmax(axis=1)]
            for each in (at_source, at_target)
        )
        confusion = held_labels.T @ held.one_hot() / len(held_out)
        shares = bbse_shares(confusion, target_labels.mean(axis=0), len(held_out))
    model = replace(calibrated, factors=calibrated.factors * shares / believed)
    return TargetShares(shares, model, chance_of_difference(at_source, at_target))


def held_out_probabilities(task: Task, enough: int = _ENOUGH_HELD_OUT) -> tuple[Labeled, Array]:
    """Return source rows, and their probabilities from models that never saw them."""
    with progress("Held-out predictions", _FOLDS) as advance:

        def score(kept: Array, held: Array) -> Array:
            model = task.classifier.fit(task.source.take(kept), task.seed)
            advance()
            return model.probabilities(task.source.rows.take(held))

        try:
            return held_out_scores(task.source, score, _FOLDS, enough)
        except InputError as error:
            raise InputError(f"with a fifth of the source held out, {error}") from error
