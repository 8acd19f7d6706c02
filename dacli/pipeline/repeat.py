"""A finished run again: for its figure, and as commands. Nothing is stored."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dacli.classifiers import CLASSIFIERS
from dacli.methods import Method
from dacli.pipeline import commands
from dacli.pipeline.account import Account
from dacli.pipeline.features import featurizer, stored_samples, stored_sources
from dacli.pipeline.inputs import recorded_inputs
from dacli.pipeline.predict import Predictions
from dacli.pipeline.roles import Roles, require_dataset
from dacli.pipeline.runs import SOURCE_ONLY
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import Solution, solve
from dacli.store.index import ModelChoice, RunEntry
from dacli.store.workdir import Workdir


def solve_task_of(
    workdir: Workdir,
    run: RunEntry,
    settings: ModelSettings,
    method: Method,
    with_view: bool = False,
) -> Solution:
    """Run a method on the data and features of a run, which are those in use."""
    sources = stored_sources(workdir, Roles.of(run))
    target = stored_samples(workdir, run["target"]["samples"])
    return solve(sources, target, settings, method, featurizer(run["features"]), None, with_view)


def repeated_account(workdir: Workdir, predictions: Predictions) -> Account:
    """Compute a run again, whose data and features are those in use."""
    run, record = predictions.run, predictions.meta["settings"]
    choice = ModelChoice(
        classifier=record["classifier"] if record["classifier"] in CLASSIFIERS else None,
        parameters=record["classifier_parameters"],
        normalize=record["normalize"],
    )
    settings = ModelSettings.chosen(choice, run["features"]["kind"], record["seed"])
    settings = replace(settings, per_class=record.get("per_class"))
    method = build_method(run["method"], record["parameters"])
    solution = solve_task_of(workdir, run, settings, method, with_view=True)
    adapted, classes = solution.adapted, list(solution.classes)
    assert solution.view is not None
    return Account(
        run["name"], classes, adapted.details, solution.view, adapted.weights, adapted.curves
    )


def repeating_commands(workdir: Workdir, runs: Sequence[Predictions]) -> list[str]:
    """Return the shell lines that make current runs in an empty work directory."""
    inputs, options = recorded_inputs(workdir, require_dataset(workdir))
    inputs = [replace(each, path=_from_here(each.path)) for each in inputs]
    if options.exclude:
        options = replace(options, exclude=str(_from_here(Path(options.exclude))))
    entry = workdir.index["features"]
    own_model = entry and entry.get("model_folder")
    folder = _from_here(workdir.locate(own_model)) if own_model else None
    lines = [
        commands.preprocess_command(inputs, options),
        commands.features_command(runs[0].run["features"], folder),
        *map(_adapt_command, runs),
    ]
    return [commands.shell_line(words) for words in lines if words]


def _adapt_command(predictions: Predictions) -> list[str]:
    run, record = predictions.run, predictions.meta["settings"]
    words = commands.adapt_command(
        Roles.of(run).source_names,
        run["target"]["name"],
        record,
        run["method"],
        record["parameters"],
    )
    # `fit` would hand its choices on to the later lines, so its run is made as method `none`.
    return words + ([] if run["name"] in (run["method"], SOURCE_ONLY) else ["--name", run["name"]])


def _from_here(path: Path) -> Path:
    """A page is passed on, and should not tell where its author keeps things."""
    return Path(os.path.relpath(path)) if path.anchor == Path.cwd().anchor else path
