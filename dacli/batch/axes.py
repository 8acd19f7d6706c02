"""The lists of a grid file. They are counted before they are multiplied out."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, TypeVar

from dacli.core.errors import InputError
from dacli.ingest.yaml_tree import YamlTree, is_list, is_mapping

if TYPE_CHECKING:
    from yaml import Node

Built = TypeVar("Built")

MOST_CELLS = 1_000_000
_LARGEST_SEED = 2**32 - 1


@contextmanager
def located(tree: YamlTree, node: "Node") -> Iterator[None]:
    """Put the node's line before an error that knows nothing of the file."""
    try:
        yield
    except InputError as error:
        raise tree.error(node, error) from error


def items(tree: YamlTree, node: "Node", what: str) -> list["Node"]:
    """Return the values of a list; a single value stands for a list of one."""
    if is_list(node) and not node.value:
        raise tree.error(node, f"{what} is an empty list; give a value, or leave it out")
    return node.value if is_list(node) else [node]


def whole_number(tree: YamlTree, node: "Node", what: str, least: int, text: str = "") -> int:
    text = text or tree.text(node, what, "number")
    if not (text.isdecimal() and len(text) <= 10 and least <= int(text) <= _LARGEST_SEED):
        raise tree.error(
            node, f"{what} must be a whole number from {least} to {_LARGEST_SEED}, got {text!r}"
        )
    return int(text)


def seed_ranges(tree: YamlTree, node: "Node") -> list[range]:
    """Read seeds, among which `0..9` stands for ten."""
    ranges = []
    for item in items(tree, node, "seeds"):
        text = tree.text(item, "a seed", "number")
        if re.fullmatch(r"\d+ *[-:,] *\d[\d, ]*|range\(.*", text):
            raise tree.error(item, f"write seeds as [0, 1, 2] or as a range 0..2, not {text!r}")
        ends = [each.strip() or text for each in text.split("..", 1)]
        first = whole_number(tree, item, "a seed", 0, ends[0])
        ranges.append(range(first, whole_number(tree, item, "a seed", first, ends[-1]) + 1))
    return ranges


@dataclass(frozen=True)
class Family:
    """A name with a list of values for each of some parameters: `{ot: {reg: [0.01, 0.1]}}`."""

    node: "Node"
    name: str
    values: Mapping[str, Mapping[str, "Node"]]
    """For each parameter, its texts and where they stand."""

    @property
    def size(self) -> int:
        return math.prod(map(len, self.values.values()))

    def check(self, tree: YamlTree, build: Callable[[str, dict[str, str]], object]) -> None:
        """Try the name, and each value alone, so that an error has the line of its cause."""
        with located(tree, self.node):
            build(self.name, {})
        for key, values in self.values.items():
            for text, node in values.items():
                with located(tree, node):
                    build(self.name, {key: text})

    def members(
        self, tree: YamlTree, build: Callable[[str, dict[str, str]], Built]
    ) -> dict[Built, dict[str, str]]:
        """Return what each combination of values builds, with the values as they were written."""
        built: dict[Built, dict[str, str]] = {}
        with located(tree, self.node):
            for combination in product(*self.values.values()):
                given = dict(zip(self.values, combination, strict=True))
                built.setdefault(build(self.name, given), given)
        return built


def families(tree: YamlTree, node: "Node", what: str) -> list[Family]:
    found = []
    for item in items(tree, node, what):
        if not is_mapping(item):
            text = tree.text(item, f"each of the {what}")
            if "," in text and "/" not in text:
                raise tree.error(item, f"several {what} need brackets: [{text}]")
            found.append(Family(item, text, {}))
            continue
        for name, parameters in tree.pairs(item, f"each of the {what}"):
            found.append(Family(name, name.value.strip(), _values(tree, parameters, name.value)))
    return found


def _values(tree: YamlTree, node: "Node", owner: str) -> dict[str, dict[str, "Node"]]:
    if not node.value:
        return {}
    if not is_mapping(node):
        raise tree.error(
            node,
            f"{owner!r} stands where a name with parameters belongs; write {{NAME: {{KEY: "
            "VALUE}}, or indent the parameters further than their name",
        )
    values = {}
    for key, value in tree.pairs(node, f"the parameters of {owner}", str):
        if value.value == "":
            raise tree.error(
                key,
                f"{key.value!r} has no value; write KEY: VALUE with a space after the colon, "
                "decimals as 0.1, and several values as [1, 2]",
            )
        what, listed = f"each value of {key.value}", items(tree, value, key.value)
        values[key.value.strip()] = {tree.text(each, what, "value"): each for each in listed}
    return values


def titled(name: str, parameters: Mapping[str, str]) -> str:
    """Return a text such as `knn (k=1)`."""
    return f"{name} ({setting_text(parameters)})" if parameters else name


def setting_text(parameters: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in parameters.items())
