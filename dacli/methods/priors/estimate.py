"""Estimate a task's target shares."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from dacli.classifiers.held_out import held_out_scores
from dacli.core.arrays import Array
from dacli.core.errors import InputError, Note
from dacli.core.progress import progress
from dacli.methods.base import Task
from dacli.methods.priors.assumption import note_other_shift
from dacli.methods.priors.estimators import bbse_shares, chance_of_difference, em_shares
from dacli.methods.priors.reweighted import Reweighted

ESTIMATORS = ("em", "bbse")

_FOLDS = 5
_ENOUGH_HELD_OUT = 10_000


@dataclass(frozen=True)
class Estimate:
    shares: Array
    calibrated: Reweighted
    calibrated_shares: Array
    """The shares that the calibrated source model holds to be true."""
    details: dict[str, Any]
    """Both domains' shares, and the `p_value` of their difference."""


def estimate_shares(task: Task, estimator: str, target_probabilities: Array) -> Estimate | None:
    """Return None, with a note, if the source is too small to hold rows out."""
    source = task.source
    with progress("Held-out predictions", _FOLDS) as advance:

        def score(kept: Array, held: Array) -> Array:
            model = task.classifier.fit(source.take(kept), task.seed)
            advance()
            return model.probabilities(source.rows.take(held))

        try:
            held, held_out = held_out_scores(source, score, _FOLDS, _ENOUGH_HELD_OUT)
        except InputError as error:
            raise InputError(f"with a fifth of the source held out, {error}") from error
    if not len(held_out):
        warnings.warn(
            "with one source sample of each label, the target's shares cannot be estimated",
            Note,
            stacklevel=1,
        )
        return None

    calibrated = Reweighted.calibrated(task.source_model, held_out, held.y)
    at_source, at_target = map(calibrated.adjust, (held_out, target_probabilities))
    believed = at_source.mean(axis=0)
    if estimator == "em":
        shares = em_shares(at_target, believed)
    else:
        # Predicted as if all classes were equally common, or a rare one would hardly ever be.
        labels = np.eye(len(source.classes))
        held_labels, target_labels = (
            labels[(p / believed).argmax(1)] for p in (at_source, at_target)
        )
        confusion = held_labels.T @ held.one_hot() / len(held_out)
        shares = bbse_shares(confusion, target_labels.mean(axis=0), len(held_out))
    note_other_shift(task, shares)
    p_value = chance_of_difference(at_source, at_target)
    return Estimate(
        shares, calibrated, believed, share_details(task, shares) | {"p_value": p_value}
    )


def share_details(task: Task, target_shares: Array) -> dict[str, Any]:
    both = {"source_priors": task.source.shares(), "target_priors": target_shares}
    return {
        key: dict(zip(task.source.classes, shares.tolist(), strict=True))
        for key, shares in both.items()
    }
