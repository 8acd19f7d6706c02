"""`dataset.yaml`: the roles and label names that a folder declares."""

from pathlib import Path
from typing import NamedTuple

from dacli.ingest.yaml_tree import YamlTree

DESCRIPTION_NAMES = ("dataset.yaml", "dataset.yml")
_KEYS = ("source", "target", "labels")


class Description(NamedTuple):
    path: Path
    sources: tuple[str, ...]
    target: str | None
    labels: tuple[tuple[str, str], ...]


def read_description(path: Path) -> Description:
    tree = YamlTree.read(path, "source, target or labels")
    source, target, labels = map(tree.fields(tree.root, "the file", _KEYS).get, _KEYS)
    return Description(
        path,
        sources=tree.texts(source, "source") if source else (),
        target=tree.text(target, "target") if target else None,
        labels=tuple(
            (tree.text(old, "a label"), tree.text(new, f"the new label of {old.value!r}"))
            for old, new in (tree.pairs(labels, "labels") if labels else ())
        ),
    )
