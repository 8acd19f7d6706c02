"""The keys of a grid file that stand for the arguments of `preprocess`."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dacli.batch.axes import items, located
from dacli.core.params import Parameter
from dacli.ingest import Input, ReadOptions, parse_input
from dacli.ingest.files import is_file, is_folder
from dacli.ingest.options import parse_size
from dacli.ingest.yaml_tree import YamlTree, is_mapping

if TYPE_CHECKING:
    from yaml import Node

# A continuous label is for `scm`; `preprocess` has no such flag.
_OPTIONS = {
    each.name.replace("_", "-"): each
    for each in fields(ReadOptions)
    if each.name != "continuous_label"
}
READING_KEYS = tuple(_OPTIONS)
_SWITCH = Parameter(False, "", {}, ())


def read_inputs(tree: YamlTree, node: "Node", base: Path) -> list[Input]:
    """Read paths, `NAME=PATH` and `NAME: PATH`."""
    inputs = []
    for item in items(tree, node, "data"):
        for name, value in tree.pairs(item, "data", str) if is_mapping(item) else [(None, item)]:
            text = tree.text(value, "each entry of data", "path")
            if name or _exists(base / text):
                given = Input(Path(text), name.value.strip() if name else None)
            else:
                with located(tree, value):
                    given = parse_input(text)
            inputs.append(replace(given, path=_existing(tree, value, base, given.path)))
    return inputs


def _existing(tree: YamlTree, node: "Node", base: Path, given: Path) -> Path:
    path = base / (given.expanduser() if given.parts[:1] == ("~",) else given)
    if not _exists(path):
        raise tree.error(
            node, f"{path} does not exist; paths start from this file's folder, or from --data DIR"
        )
    return path


def _exists(path: Path) -> bool:
    return is_file(path) or is_folder(path)


def read_options(tree: YamlTree, given: Mapping[str, "Node"], base: Path) -> ReadOptions:
    options = ReadOptions()
    for key in (key for key in READING_KEYS if key in given):
        value = _value(tree, key, given[key], base)
        with located(tree, given[key]):
            options = replace(options, **{_OPTIONS[key].name: value})
    return options


def _value(tree: YamlTree, key: str, node: "Node", base: Path) -> Any:
    default = _OPTIONS[key].default
    if key == "relabel":
        return tuple(pair for item in items(tree, node, key) for pair in _renamings(tree, item))
    if key == "size":
        size = tree.text(node, key, "size, such as 128x84")
        with located(tree, node):
            return parse_size(size)
    if key == "exclude":
        return str(_existing(tree, node, base, Path(tree.text(node, key, "path"))))
    if isinstance(default, tuple):
        return tree.texts(node, key)
    text = tree.text(node, key, "value")
    if not isinstance(default, bool):
        return text
    if (switch := _SWITCH.convert(text)) is None:
        raise tree.error(node, f"{key} must be {_SWITCH.allowed}, got {text!r}")
    return switch


def _renamings(tree: YamlTree, node: "Node") -> list[tuple[str, str]]:
    if is_mapping(node):
        pairs = tree.pairs(node, "relabel")
        return [(old.value.strip(), tree.text(new, "a new label")) for old, new in pairs]
    old, equals, new = tree.text(node, "each entry of relabel").partition("=")
    if not (equals and old.strip()):
        raise tree.error(node, "write relabel as {OLD: NEW, ...} or [OLD=NEW, ...]")
    return [(old.strip(), new.strip())]
