"""The numbers, vectors and matrices of a model file."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from yaml import Node

from dacli.core.errors import listing
from dacli.ingest.yaml_tree import YamlTree, is_list, is_mapping

ALL_FEATURES = "X"


@dataclass(frozen=True)
class Entry:
    """A number, and where it was written."""

    value: float
    name: str
    node: Node


def number(tree: YamlTree, node: Node, what: str) -> Entry:
    """Read a decimal number or a fraction such as 2/3."""
    text = tree.text(node, what, "number")
    above, slash, below = text.replace("\u2212", "-").partition("/")
    with suppress(ValueError, ZeroDivisionError):
        value = float(above) / float(below if slash else 1)
        if math.isfinite(value):
            return Entry(value, what, node)
    raise tree.error(node, f"{what} must be a number such as 0.5, 1e-3 or 2/3, got {text[:40]!r}")


def vector(
    tree: YamlTree, node: Node, what: str, features: Sequence[str], label: str | None = None
) -> dict[int, Entry]:
    """Return the entries that are given, by their position among the features and the label.

    They may be one number for all, a list, or a mapping by name in which X is every feature.
    """
    names = [*features, *([label] if label else [])]
    if not is_mapping(node):
        return _by_position(tree, node, what, names)
    if not node.value:
        return {}
    is_taken = ALL_FEATURES.casefold() in map(str.casefold, names)
    given = tree.fields(node, what, names if is_taken else [*names, ALL_FEATURES], "variable")
    entries = {}
    if not is_taken and ALL_FEATURES in given:
        entries = _by_position(tree, given[ALL_FEATURES], f"{what} for {ALL_FEATURES}", features)
    return entries | {
        at: number(tree, given[name], f"{what} for {name}")
        for at, name in enumerate(names)
        if name in given
    }


def _by_position(tree: YamlTree, node: Node, what: str, names: Sequence[str]) -> dict[int, Entry]:
    if not is_list(node):
        return dict.fromkeys(range(len(names)), number(tree, node, what))
    require_length(tree, node, what, names, "number")
    pairs = enumerate(zip(names, node.value, strict=True))
    return {at: number(tree, item, f"{what} for {name}") for at, (name, item) in pairs}


def require_length(tree: YamlTree, node: Node, what: str, names: Sequence[str], part: str) -> None:
    """Refuse anything but a list with one `part` for each name."""
    if not is_list(node) or len(node.value) != len(names):
        found = f"it has {len(node.value)}" if is_list(node) else "write a list"
        needed = f"{len(names)} {part}{'s' * (len(names) > 1)}"
        raise tree.error(node, f"{what} needs {needed}, for {listing(names)}; {found}")
