"""All stages in one call."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dacli.core.errors import InputError
from dacli.ingest import ReadOptions
from dacli.methods import Method
from dacli.pipeline.adapt import StoredRun, adapt, fit, run_name
from dacli.pipeline.evaluate import Evaluation, evaluate
from dacli.pipeline.features import newest_features
from dacli.pipeline.lbp import PatternChoice, Patterned, lbp
from dacli.pipeline.preprocess import Preprocessed, preprocess
from dacli.pipeline.roles import current_roles
from dacli.store.index import ModelChoice, RoleFlags
from dacli.store.workdir import Workdir

if TYPE_CHECKING:
    from dacli.pipeline.embed import Embedded


class Experiment(NamedTuple):
    preprocessed: Preprocessed
    patterned: Patterned | None
    embedded: "Embedded | None"
    runs: list[StoredRun]
    evaluation: Evaluation | None
    """None if the target has no labels."""


def run_experiment(
    workdir: Workdir,
    paths: Sequence[str],
    options: ReadOptions,
    flags: RoleFlags,
    *,
    features: str | None,
    patterns: PatternChoice,
    device: str,
    model: ModelChoice,
    method: Method,
    name: str | None,
    label_file: Path | None,
    must_score: bool,
    seed: int,
    force: bool,
) -> Experiment:
    """Run the stages; pictures get LBP features unless `features` names others."""
    name = run_name(name, method)
    has_pattern_flags = patterns != PatternChoice.of(None, None)
    if has_pattern_flags and features not in (None, "lbp"):
        raise InputError("--variant and --threshold belong to --features lbp; leave them out")
    preprocessed = preprocess(workdir, paths, options, flags, force)
    target = current_roles(workdir).target

    has_pictures = newest_features(workdir)["kind"] != "table"
    patterned = embedded = None
    if has_pattern_flags or features == "lbp" or (has_pictures and features is None):
        patterned = lbp(workdir, patterns, force)
    elif features is not None and features != "pixels":
        from dacli.pipeline.embed import embed

        embedded = embed(workdir, features, device, force)
    runs = [
        fit(workdir, model, features, seed, force),
        adapt(workdir, method, model, name, features, seed, force),
    ]
    names = [run.entry["name"] for run in runs]
    scored = must_score or label_file or target["labelled"]
    evaluation = evaluate(workdir, names, label_file) if scored else None
    return Experiment(preprocessed, patterned, embedded, runs, evaluation)
