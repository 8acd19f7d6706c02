"""A causal model in YAML: written out, or to be drawn at random."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from yaml import Node

from dacli.core.arrays import Array
from dacli.core.errors import InputError, listing
from dacli.core.labels import label_key
from dacli.ingest.yaml_tree import YamlTree, is_list, is_mapping
from dacli.pipeline.scm.entries import Entry, number, require_length, vector
from dacli.scm.model import TARGET, CausalModel, CyclicGraph, Environment, causal_order, numbered
from dacli.scm.random_models import MOST_FEATURES, MOST_SOURCES, RandomModels

_MATRICES = ("B", "b", "omega")
_KEYS = (
    *("features", "label", "parents", *_MATRICES),
    *("variance", "source", "sources", "target", "random"),
)
_NOTHING = ("", "~", "null", "none")
# A source's name becomes that of a file.
_SOURCE_NAME = re.compile(r"\w([\w .+-]{0,58}\w)?")

Edges = dict[tuple[int, int], Entry]
"""By (child, parent)."""


def read_model_file(path: Path) -> CausalModel | RandomModels:
    tree = YamlTree.read(path, "a model (features, parents, sources, target) or random")
    fields = tree.fields(tree.root, "the file", _KEYS)
    for key, rivals in (("random", _KEYS), ("parents", _MATRICES), ("sources", ("source",))):
        clashes = [rival for rival in rivals if rival in fields and rival != key]
        if key in fields and clashes:
            raise tree.error(fields[clashes[0]], f"{clashes[0]} cannot be beside {key}; keep one")
    if "random" in fields:
        return _random_models(tree, fields["random"])
    return _Writing(tree, fields, *_variables(tree, fields)).model()


def model_record(model: CausalModel) -> dict[str, Any]:
    """Return the model as plain data which, saved as JSON or YAML, is a model file."""

    def record(environment: Environment) -> dict[str, list[float]]:
        return {"shift": environment.shift.tolist(), "variance": environment.variance.tolist()}

    return {
        "features": list(model.features),
        "label": model.variables[-1],
        "B": model.effects[:-1, :-1].tolist(),
        "b": model.effects[:-1, -1].tolist(),
        "omega": model.effects[-1, :-1].tolist(),
        "sources": {source.name: record(source) for source in model.sources},
        "target": record(model.target),
    }


def _is_nothing(node: Node) -> bool:
    return node.value.lower() in _NOTHING if isinstance(node.value, str) else not node.value


def _random_models(tree: YamlTree, node: Node) -> RandomModels:
    declared = RandomModels.parameters()
    settings = {}
    given = {} if _is_nothing(node) else tree.fields(node, "random", list(declared))
    for key, value in given.items():
        text = tree.text(value, key, "value")
        is_word = bool(declared[key].choices)
        settings[key] = text.lower() if is_word else number(tree, value, key).value
        if declared[key].convert(settings[key]) is None:
            raise tree.error(value, f"{key} must be {declared[key].allowed}, got {text[:40]!r}")
    try:
        return RandomModels.configured(settings)
    except InputError as error:
        raise tree.error(node, error) from error


def _variables(tree: YamlTree, fields: Mapping[str, Node]) -> tuple[tuple[str, ...], str]:
    """Return the features' names and the label's."""
    label = tree.text(fields["label"], "label") if "label" in fields else "y"
    lists = [fields[key] for key in _MATRICES if key in fields and is_list(fields[key])]
    node = fields.get("features") or next(iter(lists), None)
    if node is None:
        raise tree.error(tree.root, "the features are not named; add a line like features: [a, b]")
    text = str(len(node.value)) if is_list(node) else tree.text(node, "features", "list or count")
    if not (text.isdecimal() and 1 <= float(text) <= MOST_FEATURES):
        raise tree.error(
            node, f"a model has 1 to {MOST_FEATURES:,} features; write [a, b], or their number"
        )
    features = numbered("x", int(text))
    if "features" in fields and is_list(node):
        features = tuple(tree.text(item, "each feature") for item in node.value)
    seen = set()
    for name in (*features, label):
        if label_key(name) in seen:
            raise tree.error(node, f"two variables are called {name!r}; rename one")
        seen.add(label_key(name))
    return features, label


@dataclass(frozen=True)
class _Writing:
    """A model that is written out."""

    tree: YamlTree
    fields: Mapping[str, Node]
    features: tuple[str, ...]
    label: str

    @property
    def variables(self) -> tuple[str, ...]:
        return *self.features, self.label

    def model(self) -> CausalModel:
        effects = self._effects(self._parents() if "parents" in self.fields else self._matrices())
        variance = self._variance(self.fields, "variance", np.ones(len(self.variables)))
        sources = [self._environment(name, node, variance) for name, node in self._sources()]
        target = self._environment(TARGET, self._required(TARGET), variance)
        return CausalModel(self.variables, effects, tuple(sources), target)

    def _required(self, key: str) -> Node:
        if key not in self.fields:
            example = f"{key.removesuffix('s')}: {{shift: {{{self.features[0]}: 1}}}}"
            raise self.tree.error(self.tree.root, f"{key} is missing; add a line like {example}")
        return self.fields[key]

    def _vector(self, node: Node, what: str, with_label: bool = False) -> dict[int, Entry]:
        return vector(self.tree, node, what, self.features, self.label if with_label else None)

    def _parents(self) -> Edges:
        given = self.tree.fields(self.fields["parents"], "parents", self.variables, "variable")
        edges: Edges = {}
        for child, name in enumerate(self.variables):
            if name not in given or _is_nothing(given[name]):
                continue
            if not is_mapping(given[name]):
                raise self.tree.error(
                    given[name], f"give each parent of {name} its effect, as in {{parent: 0.5}}"
                )
            entries = self._vector(given[name], f"parents of {name}", with_label=True)
            edges |= {(child, parent): entry for parent, entry in entries.items()}
        return edges

    def _matrices(self) -> Edges:
        edges: Edges = {}
        among, children, causes = map(self.fields.get, _MATRICES)
        label = len(self.features)
        if among and among.value != "0":
            require_length(self.tree, among, "B", self.features, "row")
            for child, row in enumerate(among.value):
                require_length(self.tree, row, f"B row {child + 1}", self.features, "number")
                entries = self._vector(row, f"B row {child + 1}")
                edges |= {(child, parent): entry for parent, entry in entries.items()}
        if children:
            edges |= {(at, label): entry for at, entry in self._vector(children, "b").items()}
        if causes:
            edges |= {(label, at): entry for at, entry in self._vector(causes, "omega").items()}
        return edges

    def _effects(self, edges: Edges) -> Array:
        effects = np.zeros((len(self.variables),) * 2)
        for place, entry in edges.items():
            effects[place] = entry.value
        try:
            causal_order(effects, self.variables)
        except CyclicGraph as error:
            entries = [edges[child, parent] for parent, child in pairwise(error.cycle)]
            places = (f"{each.name} (line {each.node.start_mark.line + 1})" for each in entries)
            problem = f"{error}; set one of these to 0: {listing(places)}"
            raise self.tree.error(entries[0].node, problem) from error
        return effects

    def _sources(self) -> Sequence[tuple[str, Node]]:
        if "source" in self.fields:
            return [("source", self.fields["source"])]
        node = self._required("sources")
        if isinstance(node.value, str) or not 1 <= len(node.value) <= MOST_SOURCES:
            raise self.tree.error(node, f"sources must list 1 to {MOST_SOURCES} environments")
        if is_list(node):
            return list(zip(numbered("source", len(node.value)), node.value, strict=True))
        sources = []
        for key, value in self.tree.pairs(node, "sources"):
            name = key.value.strip()
            if name.lower() in (TARGET, "shift", "variance") or not _SOURCE_NAME.fullmatch(name):
                raise self.tree.error(
                    key,
                    f"a source cannot be called {name[:70]!r}; name each with letters, digits, "
                    "- and _, as in 'site-1: {shift: ...}'",
                )
            sources.append((name, value))
        return sources

    def _environment(self, name: str, node: Node, variance: Array) -> Environment:
        if _is_nothing(node):
            fields = {}
        elif is_list(node):
            fields = {"shift": node}
        else:
            fields = self.tree.fields(node, name, ("shift", "variance"))
        shift = np.zeros(len(self.variables))
        if "shift" in fields:
            for at, entry in self._vector(fields["shift"], f"shift of {name}", True).items():
                shift[at] = entry.value
        return Environment(name, shift, self._variance(fields, f"variance of {name}", variance))

    def _variance(self, fields: Mapping[str, Node], what: str, inherited: Array) -> Array:
        variance = inherited.copy()
        if "variance" in fields:
            for at, entry in self._vector(fields["variance"], what, with_label=True).items():
                if entry.value < 0:
                    raise self.tree.error(entry.node, f"{entry.name} must be 0 or more")
                variance[at] = entry.value
        return variance
