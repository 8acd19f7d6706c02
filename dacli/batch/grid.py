"""A grid file, checked as far as it can be without its data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dacli.batch.axes import MOST_CELLS, Family, families, items, located, seed_ranges
from dacli.batch.features import Features
from dacli.batch.reading import READING_KEYS, read_inputs, read_options
from dacli.batch.subsamples import Subsample, subsamples
from dacli.batch.tasks import TaskRule, task_rules
from dacli.classifiers import CLASSIFIERS, Classifier
from dacli.core.errors import InputError
from dacli.core.params import Parameter, look_up
from dacli.features.normalize import parse_steps
from dacli.ingest import Input, ReadOptions
from dacli.ingest.files import file_size, is_file
from dacli.ingest.yaml_tree import YamlTree
from dacli.methods import METHODS
from dacli.pipeline.settings import build_method

if TYPE_CHECKING:
    from yaml import Node

DEFAULT = "default"
KEYS = (
    *("data", "tasks", "features", "normalize", "classifiers", "methods", "seeds"),
    *("per-class", "time-limit", *READING_KEYS),
)
_MOST_BYTES = 250_000
"""Parsing more could take seconds."""
_SECONDS = Parameter(1.0, "", {">": 0, "<=": 1e6}, ())


@dataclass(frozen=True)
class Grid:
    """An axis that the file leaves out is empty here, or holds its default."""

    tree: YamlTree
    base: Path
    """The folder that its paths start from."""
    inputs: list[Input]
    options: ReadOptions
    tasks: list[TaskRule]
    features: list[Family]
    normalize: list[str | None]
    classifiers: list[Family]
    subsamples: list[Subsample]
    methods: list[Family]
    seeds: list[range]
    time_limit: float | None

    @property
    def path(self) -> Path:
        return self.tree.path

    def check_size(self, tasks: int) -> None:
        named = (self.features, self.classifiers, self.methods)
        sizes = [sum(family.size for family in axis) or 1 for axis in named]
        sizes += [tasks, len(self.normalize), len(self.subsamples), sum(map(len, self.seeds))]
        if math.prod(sizes) > MOST_CELLS:
            raise InputError(
                f"{self.path}: the grid has more than {MOST_CELLS:,} cells, which is the limit; "
                "shorten its lists, or split it into several files"
            )


def read_grid(path: Path, base: Path | None = None, seed: int = 0) -> Grid:
    if is_file(path) and file_size(path) > _MOST_BYTES:
        raise InputError(f"{path}: larger than 250 kB; write seeds as 0..99, or split the grid")
    tree = YamlTree.read(path, "data and methods")
    base = path.parent if base is None else base
    given = tree.fields(tree.root, "the file", KEYS)
    for key, example in (("data", "[amazon.mat, webcam.mat]"), ("methods", "[none, coral]")):
        if key not in given:
            raise tree.error(tree.root, f"{key} is missing; add a line like '{key}: {example}'")

    def axis(key: str) -> list[Family]:
        return families(tree, given[key], key) if key in given else []

    grid = Grid(
        tree,
        base,
        read_inputs(tree, given["data"], base),
        read_options(tree, given, base),
        tasks=task_rules(tree, given["tasks"]) if "tasks" in given else [],
        features=axis("features"),
        normalize=_normalisations(tree, given["normalize"]) if "normalize" in given else [None],
        classifiers=axis("classifiers"),
        subsamples=subsamples(tree, given["per-class"]) if "per-class" in given else [Subsample()],
        methods=_with_all_spelled_out(axis("methods")),
        seeds=seed_ranges(tree, given["seeds"]) if "seeds" in given else [range(seed, seed + 1)],
        time_limit=_seconds(tree, given["time-limit"]) if "time-limit" in given else None,
    )
    grid.check_size(len(grid.tasks) or 1)
    for family in grid.features:
        family.check(tree, partial(Features.configured, base))
    for family in grid.classifiers:
        family.check(tree, build_classifier)
    for family in grid.methods:
        family.check(tree, build_method)
    return grid


def build_classifier(name: str, parameters: Mapping[str, str]) -> Classifier:
    return look_up(CLASSIFIERS, "classifier", name).configured(parameters)


def _with_all_spelled_out(methods: list[Family]) -> list[Family]:
    found, remaining = [], iter(METHODS)
    for family in methods:
        is_all = family.name == "all" and not family.values
        found += [Family(family.node, name, {}) for name in remaining] if is_all else [family]
    return found


def _normalisations(tree: YamlTree, node: "Node") -> list[str | None]:
    found: list[str | None] = []
    for item in items(tree, node, "normalize"):
        text = tree.text(item, "each normalisation", "text, such as 'l1,domain-zscore'")
        with located(tree, item):
            found.append(None if text == DEFAULT else ",".join(parse_steps(text)) or "none")
    return list(dict.fromkeys(found))


def _seconds(tree: YamlTree, node: "Node") -> float:
    seconds = _SECONDS.convert(tree.text(node, "time-limit", "number"))
    if seconds is None:
        raise tree.error(node, f"time-limit is in seconds, {_SECONDS.allowed}; got {node.value!r}")
    return float(seconds)
