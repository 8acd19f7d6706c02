"""The key `per-class`: how many source samples of each class a cell may train on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dacli.batch.axes import items, whole_number
from dacli.batch.tasks import Domains, named_domain
from dacli.ingest.yaml_tree import YamlTree, is_mapping
from dacli.pipeline.roles import Roles

if TYPE_CHECKING:
    from yaml import Node

_ALL = "all"


@dataclass(frozen=True)
class Subsample:
    usual: int | None = None
    """None takes all samples."""
    by_domain: Sequence[tuple["Node", int | None]] = ()

    @property
    def title(self) -> str:
        named = [f"{node.value.strip()}: {count or _ALL}" for node, count in self.by_domain]
        return ", ".join(named) or str(self.usual or _ALL)

    def count(self, tree: YamlTree, task: Roles, domains: Domains) -> int | None:
        if not self.by_domain:
            return self.usual
        counts = {named_domain(tree, node, domains)["name"]: n for node, n in self.by_domain}
        first = self.by_domain[0][0]
        for source in task.sources:
            if source["name"] not in counts:
                raise tree.error(
                    first, f"per-class lacks the source {source['name']!r}; give a number, or all"
                )
        wanted = {counts[source["name"]] for source in task.sources}
        if len(wanted) > 1:
            raise tree.error(first, f"the sources of {task} must have the same per-class")
        return wanted.pop()


def subsamples(tree: YamlTree, node: "Node") -> list[Subsample]:
    found = (_subsample(tree, item) for item in items(tree, node, "per-class"))
    return list({each.title: each for each in found}.values())


def _subsample(tree: YamlTree, node: "Node") -> Subsample:
    if not is_mapping(node):
        return Subsample(_count(tree, node))
    pairs = tree.pairs(node, "per-class", str)
    return Subsample(None, [(name, _count(tree, value)) for name, value in pairs])


def _count(tree: YamlTree, node: "Node") -> int | None:
    return None if node.value == _ALL else whole_number(tree, node, "per-class", 1)
