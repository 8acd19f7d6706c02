"""A YAML file as a tree of text, so that `007`, `no` and `1.10` stay as written."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dacli.core.errors import InputError, unknown_name
from dacli.core.labels import label_key
from dacli.ingest.files import file_size
from dacli.ingest.formats import reading
from dacli.ingest.text import read_text

if TYPE_CHECKING:
    from yaml import Node

_LIMIT = 1_000_000


def is_list(node: "Node") -> bool:
    return node.tag.endswith(":seq")


def is_mapping(node: "Node") -> bool:
    return node.tag.endswith(":map")


class YamlTree(NamedTuple):
    """Gives from the tree only the shapes that are asked for, so no alias can nest or loop."""

    path: Path
    root: "Node"

    @staticmethod
    def read(path: Path, expected: str) -> "YamlTree":
        """Parse the file; `expected` tells in messages what it should hold."""
        import yaml

        from dacli.ingest.yaml_loader import Loader, line_past

        with reading(path):
            if file_size(path) > _LIMIT:
                raise InputError(f"{path}: larger than 1 MB; it needs only {expected}")
        text = read_text(path)
        try:
            if b"*" in text.content and (number := line_past(text.lines(), _LIMIT)):
                raise InputError(
                    f"{path}, line {number}: aliases expand past 1 MB; write the values out"
                )
            root = Loader(text.lines()).get_single_node()
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            raise InputError(
                f"{path}{line}: {error.problem}; write 'name: value' and indent with plain spaces"
            ) from error
        except (yaml.YAMLError, RecursionError) as error:
            raise InputError(
                f"{path}: not readable as YAML; write lines like 'name: value'"
            ) from error
        if root is None:
            raise InputError(f"{path}, line 1: empty; it needs {expected}")
        return YamlTree(path, root)

    def error(self, node: "Node", problem: object) -> InputError:
        return InputError(f"{self.path}, line {node.start_mark.line + 1}: {problem}")

    def text(self, node: "Node", what: str, kind: str = "name") -> str:
        if not isinstance(node.value, str) or not node.value.strip():
            raise self.error(node, f"{what} must be one {kind}; write it as plain text")
        return node.value.strip()

    def texts(self, node: "Node", what: str) -> tuple[str, ...]:
        items = node.value if is_list(node) else [node]
        return tuple(dict.fromkeys(self.text(item, f"each {what}") for item in items))

    def pairs(
        self, node: "Node", what: str, meaning: Callable[[str], str] = label_key
    ) -> list[tuple["Node", "Node"]]:
        """Return a mapping's keys and values, refusing two keys of the same `meaning`."""
        if not is_mapping(node) or not node.value:
            raise self.error(node, f"{what} must hold lines of the form 'name: value'")
        seen = set()
        for key, _ in node.value:
            name = meaning(self.text(key, "a key"))
            if name in seen:
                raise self.error(key, f"{key.value!r} is given twice; keep one")
            seen.add(name)
        return list(node.value)

    def fields(
        self, node: "Node", what: str, known: Sequence[str], kind: str = "key"
    ) -> dict[str, "Node"]:
        """Return a mapping's values by `known` keys. Letter case counts only where it must."""
        spellings = {label_key(name): name for name in known} | {name: name for name in known}

        def meaning(text: str) -> str:
            return spellings.get(text) or spellings.get(label_key(text), text)

        found = {}
        for key, value in self.pairs(node, what, meaning):
            name = meaning(key.value.strip())
            if name not in spellings:
                raise self.error(key, unknown_name(kind, key.value, known))
            found[name] = value
        return found
