"""The stage that makes local binary patterns the features.

Patterns take 31 times the space of their picture and are computed faster than they could be
read back, so the artifact holds the settings, and later stages compute them chunk by chunk.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.labeled import Labeled
from dacli.core.params import AUTO
from dacli.core.version import __version__
from dacli.features.lbp import LocalPatterns
from dacli.pipeline.arrange import arrange_sources
from dacli.pipeline.features import raw_samples, require_pictures, stored_sources
from dacli.pipeline.roles import current_roles, require_dataset
from dacli.store.artifact import Artifact, digest
from dacli.store.index import FeaturesEntry
from dacli.store.workdir import Workdir, file_name


class PatternChoice(NamedTuple):
    patterns: LocalPatterns
    tuned: bool
    """Whether the threshold is yet to be chosen."""

    @staticmethod
    def of(variant: str | None, threshold: str | None) -> "PatternChoice":
        """Check the flags; a threshold alone implies the binary variant."""
        variant = variant or ("absolute" if threshold is None else "binary")
        given = {} if threshold in (None, AUTO) else {"threshold": threshold}
        return PatternChoice(
            LocalPatterns.configured({"variant": variant} | given), tuned=threshold == AUTO
        )


class Patterned(NamedTuple):
    patterns: LocalPatterns
    shape: tuple[int, int, int]
    pictures: int
    threshold_scores: dict[float, float]
    file: str
    notes: list[str]
    unchanged: bool


def lbp(workdir: Workdir, choice: PatternChoice, force: bool = False) -> Patterned:
    from dacli.selection.threshold import best_threshold, score_thresholds

    require_pictures(workdir, "LBP")
    dataset, patterns = require_dataset(workdir), choice.patterns
    is_binary = patterns.variant == "binary"
    samples = [domain["samples"] for domain in dataset["domains"]]
    tuned_on = current_roles(workdir).label_files if choice.tuned else []
    asked = patterns.settings() | ({"threshold": AUTO} if choice.tuned else {})
    file = file_name("features", "lbp", digest(asked, samples, tuned_on, __version__))

    stored = not force and workdir.holds(file)
    if stored:
        scores = dict(workdir.read(file).arrays["threshold_scores"].tolist())
    else:
        scores = score_thresholds(_source_reader(workdir)) if choice.tuned else {}
    if scores:
        patterns = replace(patterns, threshold=best_threshold(scores))
    if not stored:
        meta = {"stage": "lbp", "settings": patterns.settings(), "inputs": [*samples, *tuned_on]}
        table = np.array(list(scores.items())).reshape(-1, 2)
        workdir.add(file, Artifact(meta, {"threshold_scores": table}))

    settings: dict[str, Any] = {"kind": "lbp", "variant": patterns.variant}
    if is_binary:
        settings["threshold"] = patterns.threshold
    entry = FeaturesEntry(
        file=file, settings=settings, samples=samples, tuned_on=tuned_on if is_binary else []
    )
    unchanged = stored and workdir.index["features"] == entry
    workdir.change(lambda index: index.update({"features": entry}))

    unused = not is_binary and (choice.tuned or patterns != LocalPatterns())
    notes = ["the absolute variant has no threshold; it shows only in the --plot figure"]
    height, width = dataset["shape"]
    count = sum(domain["count"] for domain in dataset["domains"])
    shape = (height - 2, width - 2, 8)
    return Patterned(patterns, shape, count, scores, file, notes if unused else [], unchanged)


def average_patterns(
    workdir: Workdir, threshold: float
) -> tuple[tuple[str, ...], dict[str, Array]]:
    """Return the source's labels and, per variant, their mean patterns summed over neighbours."""
    source_with = _source_reader(workdir)
    images = {}
    for variant, title in (("absolute", "absolute"), ("binary", f"binary, t = {threshold:g}")):
        source = source_with(LocalPatterns(variant=variant, threshold=threshold))
        images[title] = source.class_means("Averages").reshape(-1, *source.rows.shape).sum(axis=1)
    return source.classes, images


def export_patterns(workdir: Workdir, patterns: LocalPatterns, path: Path) -> None:
    """Write each domain's patterns, (n, height - 2, width - 2, 8), and ids for other tools."""
    from dacli.store.export import ChunkedArray, export_arrays

    if path.suffix.lower() != ".npz":
        raise InputError(f"--output {path}: the patterns are written as .npz; name it so")
    dtype = np.dtype(np.uint8 if patterns.variant == "binary" else np.float32)
    domains = require_dataset(workdir)["domains"]
    arrays = {"domains": ChunkedArray.whole(np.array([domain["name"] for domain in domains]))}
    for number, domain in enumerate(domains):
        rows = patterns.rows(raw_samples(workdir, domain["samples"]))
        _, height, width = rows.shape
        chunks = rows.stream(
            lambda chunk, _: np.moveaxis(chunk.reshape(len(chunk), 8, -1), 1, 2).copy(), "Patterns"
        )
        arrays[f"X{number}"] = ChunkedArray((len(rows), height, width, 8), dtype, chunks)
        ids = workdir.read(domain["samples"], ["ids"]).arrays["ids"]
        arrays[f"ids{number}"] = ChunkedArray.whole(ids)
    export_arrays(path, arrays)


def _source_reader(workdir: Workdir) -> Callable[[LocalPatterns], Labeled]:
    sources = arrange_sources(stored_sources(workdir, current_roles(workdir), raw_samples))
    return lambda patterns: Labeled.pooled([source.labeled(patterns.rows) for source in sources])
