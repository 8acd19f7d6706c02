"""`dataset.yaml`: the roles and label names that a folder declares."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from dacli.core.errors import InputError, unknown_name
from dacli.core.labels import label_key
from dacli.ingest.formats import reading
from dacli.ingest.text import read_text

if TYPE_CHECKING:
    from yaml import Node

DESCRIPTION_NAMES = ("dataset.yaml", "dataset.yml")
_KEYS = ("source", "target", "labels")
_LIMIT = 1_000_000


@dataclass(frozen=True)
class Description:
    path: Path
    sources: tuple[str, ...]
    target: str | None
    labels: tuple[tuple[str, str], ...]


def read_description(path: Path) -> Description:
    """Read the file as a tree of text, so that `007`, `no` and `1.10` stay as written."""
    reader = _Reader(path)
    fields = {}
    for key, value in reader.pairs(_compose(path), "the file"):
        name = reader.text(key, "a key").lower()
        if name not in _KEYS:
            raise reader.error(key, str(unknown_name("key", key.value, _KEYS)))
        fields[name] = value
    source, target, labels = map(fields.get, _KEYS)
    return Description(
        path,
        sources=reader.texts(source, "source") if source else (),
        target=reader.text(target, "target") if target else None,
        labels=tuple(
            (reader.text(old, "a label"), reader.text(new, f"the new label of {old.value!r}"))
            for old, new in (reader.pairs(labels, "labels") if labels else ())
        ),
    )


def _compose(path: Path) -> "Node":
    import yaml

    with reading(path):
        if path.stat().st_size > _LIMIT:
            raise InputError(f"{path}: larger than 1 MB; keep only source, target and labels")
    try:
        root: Node | None = yaml.compose(read_text(path).lines(), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line}: {error.problem}; write 'name: value' and indent with plain spaces"
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: not readable as YAML; write lines like 'target: b'") from error
    if root is None:
        raise InputError(f"{path}, line 1: empty; name source, target or labels, or delete it")
    return root


@dataclass
class _Reader:
    """Takes from the tree only the shapes that are allowed, so no alias can nest or loop."""

    path: Path
    expanded: int = 0

    def error(self, node: "Node", problem: str) -> InputError:
        return InputError(f"{self.path}, line {node.start_mark.line + 1}: {problem}")

    def text(self, node: "Node", what: str) -> str:
        if not isinstance(node.value, str) or not node.value.strip():
            raise self.error(node, f"{what} must be one name; write it as plain text")
        self.expanded += len(node.value)
        if self.expanded > _LIMIT:
            raise self.error(node, "aliases expand past 1 MB; write the values out")
        return node.value.strip()

    def texts(self, node: "Node", what: str) -> tuple[str, ...]:
        items = node.value if node.tag.endswith(":seq") else [node]
        return tuple(dict.fromkeys(self.text(item, f"each {what}") for item in items))

    def pairs(self, node: "Node", what: str) -> list[tuple["Node", "Node"]]:
        if not node.tag.endswith(":map") or not node.value:
            raise self.error(node, f"{what} must hold lines of the form 'name: value'")
        seen = set()
        for key, _ in node.value:
            name = label_key(self.text(key, "a key"))
            if name in seen:
                raise self.error(key, f"{key.value!r} is given twice; keep one")
            seen.add(name)
        return list(node.value)
