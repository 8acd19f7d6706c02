"""The stages that store a run: `fit` and `adapt`."""

import re
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from dacli.core.errors import InputError
from dacli.core.version import __version__
from dacli.methods import Method
from dacli.methods.none import NoAdaptation
from dacli.pipeline.account import account_arrays
from dacli.pipeline.features import featurizer, stored_samples, stored_sources, usable_features
from dacli.pipeline.roles import Roles, current_roles
from dacli.pipeline.runs import SOURCE_ONLY, add_run
from dacli.pipeline.settings import ModelSettings, inherited
from dacli.pipeline.solve import Predictor, Solution, solve
from dacli.store.artifact import Artifact, digest
from dacli.store.index import ModelChoice, RunEntry
from dacli.store.workdir import Workdir, file_name


class StoredRun(NamedTuple):
    entry: RunEntry
    meta: Mapping[str, Any]
    unchanged: bool
    earlier: str | None
    """What the run that had this name is called now."""


def fit(
    workdir: Workdir,
    choice: ModelChoice,
    wanted_features: str | None = None,
    seed: int = 0,
    force: bool = False,
) -> StoredRun:
    """Train the source model, and store its predictions as the run `source-only`."""
    features = usable_features(workdir, wanted_features)
    settings = ModelSettings.chosen(choice, features["kind"], seed)
    workdir.change(lambda index: index.update({"last_fit": choice}))
    return _store_run(workdir, SOURCE_ONLY, features, settings, NoAdaptation(), force)


def adapt(
    workdir: Workdir,
    method: Method,
    choice: ModelChoice,
    name: str | None = None,
    wanted_features: str | None = None,
    seed: int = 0,
    force: bool = False,
    with_view: bool = False,
    per_class: int | None = None,
) -> StoredRun:
    """Run a method, with the last fit's choices wherever `choice` makes none."""
    name = run_name(name, method)
    features = usable_features(workdir, wanted_features)
    choice = inherited(choice, workdir.index["last_fit"], features["kind"])
    settings = replace(ModelSettings.chosen(choice, features["kind"], seed), per_class=per_class)
    return _store_run(workdir, name, features, settings, method, force, with_view)


def run_name(given: str | None, method: Method) -> str:
    name = method.name if given is None else given.strip()
    if not name or name == SOURCE_ONLY or re.search(r"@\d+$", name):
        raise InputError(
            f"--name {name!r} cannot be used: {SOURCE_ONLY} is the run of `dacli fit`, and names "
            "that end like @1 mark replaced runs; choose another"
        )
    return name


def _store_run(
    workdir: Workdir,
    name: str,
    features: dict[str, Any],
    settings: ModelSettings,
    method: Method,
    force: bool,
    with_view: bool = False,
) -> StoredRun:
    roles = current_roles(workdir)
    inputs = [domain["samples"] for domain in (*roles.sources, roles.target)] + roles.label_files
    model_digest = digest(inputs, features, settings.record(), __version__)
    entry = RunEntry(
        name=name,
        file=file_name("runs", name, digest(name, model_digest, method.name, method.settings())),
        method=method.name,
        classifier=settings.classifier.name if method.uses_classifier else method.name,
        features=features,
        sources=list(roles.sources),
        target=roles.target,
        model_digest=model_digest,
        replaced=False,
    )
    stored = not force and workdir.holds(entry["file"])
    if stored and with_view:
        stored = "view.kind" in workdir.read(entry["file"]).arrays
    if not stored:
        unadapted = isinstance(method, NoAdaptation)
        artifact = None if force and unadapted else _unadapted_run(workdir, model_digest)
        if artifact is None or with_view or not unadapted:
            source_fit = Predictor.unpack(artifact.arrays) if artifact else None
            solver = partial(solve, source_fit=source_fit, with_view=with_view)
            artifact = _compute(workdir, roles, features, settings, method, solver, inputs)
        workdir.add(entry["file"], artifact)

    holder = next((run for run in workdir.index["runs"] if run["name"] == name), None)
    in_place = holder is not None and holder["file"] == entry["file"]
    if not (stored and in_place):
        workdir.change(lambda index: add_run(index, entry))
    earlier = holder["name"] if holder and not in_place else None
    return StoredRun(entry, workdir.read(entry["file"], ()).meta, stored and in_place, earlier)


def _unadapted_run(workdir: Workdir, model_digest: str) -> Artifact | None:
    for run in workdir.index["runs"]:
        matches = run["model_digest"] == model_digest and run["method"] == NoAdaptation.name
        if matches and workdir.holds(run["file"]):
            return workdir.read(run["file"])
    return None


def _compute(
    workdir: Workdir,
    roles: Roles,
    features: dict[str, Any],
    settings: ModelSettings,
    method: Method,
    solver: Callable[..., Solution],
    inputs: list[str],
) -> Artifact:
    sources = stored_sources(workdir, roles)
    target = stored_samples(workdir, roles.target["samples"])
    started = time.perf_counter()
    solution = solver(sources, target, settings, method, featurizer(features))
    adapted, classes = solution.adapted, solution.classes
    predicted = np.bincount(adapted.probabilities.argmax(axis=1), minlength=len(classes))
    left_out = [
        f"{source['name']}: {source['count'] - source['labelled']:,} samples have no label and "
        "were left out"
        for source in roles.sources
        if source["labelled"] < source["count"]
    ]
    meta = {
        "stage": "fit" if isinstance(method, NoAdaptation) else "adapt",
        "settings": {
            "method": method.name,
            "parameters": method.settings() | dict(adapted.chosen),
            "features": features,
            **settings.record(),
            **({} if method.uses_classifier else _own_classifier(method)),
        },
        "inputs": inputs,
        "seconds": time.perf_counter() - started,
        "details": dict(adapted.details),
        "predicted": dict(zip(classes, predicted.tolist(), strict=True)),
        "notes": [*left_out, *solution.notes],
    }
    arrays = {"classes": np.array(classes), "probabilities": adapted.probabilities}
    return Artifact(meta, arrays | solution.predictor.pack() | account_arrays(solution))


def _own_classifier(method: Method) -> dict[str, Any]:
    return {"classifier": method.name, "classifier_parameters": {}}
