"""The labels of `evaluate --labels`, and how much each counts if an audit drew its row."""

from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.labels import UNLABELLED
from dacli.pipeline.audit import audit_weights, drawn_elsewhere, stored_draws
from dacli.pipeline.later_labels import later_labels
from dacli.pipeline.predict import target_ids
from dacli.pipeline.roles import require_dataset
from dacli.store.index import RunEntry
from dacli.store.workdir import Workdir


def later_truth(
    workdir: Workdir, run: RunEntry, path: Path, classes: tuple[str, ...], notes: list[str]
) -> tuple[Array, Array | None]:
    """Return each target row's label and, for an audit, its weight."""
    truth = later_labels(workdir, path, target_ids(workdir, run), classes, notes)
    weights = _audit_weights(workdir, run, path, truth != UNLABELLED, notes)
    if weights is None:
        _check_origin(workdir, run, path, truth != UNLABELLED, notes)
    return truth, weights


def _audit_weights(
    workdir: Workdir, run: RunEntry, path: Path, labelled: Array, notes: list[str]
) -> Array | None:
    draws = stored_draws(workdir, run)
    if not draws or labelled.all():
        return None
    weights = audit_weights(draws, labelled)
    if weights is None:
        notes.append(
            f"{path}: the labelled rows are not those of one audit, so the figures hold for the "
            "whole target only if the rows were picked at random"
        )
    elif blank := round(weights.sum()) - np.count_nonzero(labelled):
        notes.append(
            f"{path}: {blank:,} of the audit's first {round(weights.sum()):,} rows have no label; "
            "rows of like label and confidence stand in for them. If they were skipped for being "
            "hard, the accuracy is lower than shown"
        )
    return weights


def _check_origin(
    workdir: Workdir, run: RunEntry, path: Path, labelled: Array, notes: list[str]
) -> None:
    """Row numbers fit any target, so a sheet can be scored against samples that it is not of."""
    samples, target = drawn_elsewhere(workdir, run, labelled), run["target"]["name"]
    numbered = np.arange(1, len(labelled) + 1).astype(str)
    if samples is None or not np.array_equal(target_ids(workdir, run), numbered):
        return
    for domain in require_dataset(workdir)["domains"]:
        if domain["samples"] == samples and domain["name"] != target:
            raise InputError(
                f"{path} is an audit of {domain['name']!r}, and the target of {run['name']} is "
                f"{target!r}; draw one for it with `dacli audit --run {run['name']}`"
            )
    notes.append(
        f"{path} was drawn for other data than {target} holds now, and its ids are row numbers: "
        "if rows were added, removed or reordered since, these figures are wrong"
    )
