"""The key `tasks`: which domains are adapted to which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dacli.batch.axes import items
from dacli.core.errors import listing, unknown_name
from dacli.ingest.yaml_tree import YamlTree, is_mapping
from dacli.pipeline.roles import Roles
from dacli.store.index import DomainEntry

if TYPE_CHECKING:
    from yaml import Node

_ALL_PAIRS, _LEAVE_ONE_OUT = "all-pairs", "leave-one-out"

Domains = Mapping[str, DomainEntry]


@dataclass(frozen=True)
class TaskRule:
    """A listed task, or a name for many."""

    node: "Node"
    scheme: str | None = None
    sources: Sequence["Node"] = ()
    """Empty for all other domains that have labels."""
    target: "Node | None" = None

    def count(self, domains: Domains) -> int:
        labelled = len(_labelled(domains))
        if self.scheme == _ALL_PAIRS:
            return labelled * (len(domains) - 1)
        return len(domains) - (labelled == 1) if self.scheme else 1

    def tasks(self, tree: YamlTree, domains: Domains) -> list[Roles]:
        labelled = _labelled(domains)
        if self.target is not None:
            target = named_domain(tree, self.target, domains)
            named = {node.value.strip(): _source(tree, node, domains) for node in self.sources}
            if target["name"] in named:
                raise tree.error(self.target, f"{target['name']!r} is both source and target")
            tasks = [Roles(tuple(named.values()) or _without(labelled, target), target)]
        elif self.scheme == _ALL_PAIRS:
            everyone = list(domains.values())
            tasks = [Roles((s,), t) for s in labelled for t in _without(everyone, s)]
        else:
            tasks = [Roles(_without(labelled, target), target) for target in domains.values()]
        if not any(task.sources for task in tasks):
            raise tree.error(
                self.node,
                f"no task can be made of {listing(domains)}: it takes a source with labels and "
                "another domain",
            )
        return [task for task in tasks if task.sources]


def task_rules(tree: YamlTree, node: "Node") -> list[TaskRule]:
    return [rule for item in items(tree, node, "tasks") for rule in _rules(tree, item)]


def named_domain(tree: YamlTree, node: "Node", domains: Domains) -> DomainEntry:
    name = node.value.strip()
    if name not in domains:
        raise tree.error(node, unknown_name("domain", name, domains))
    return domains[name]


def _rules(tree: YamlTree, node: "Node") -> list[TaskRule]:
    if not is_mapping(node):
        scheme = tree.text(node, "each task")
        if scheme not in (_ALL_PAIRS, _LEAVE_ONE_OUT):
            problem = unknown_name("tasks", scheme, (_ALL_PAIRS, _LEAVE_ONE_OUT))
            raise tree.error(node, f"{problem}, or list them as {{source: NAME, target: NAME}}")
        return [TaskRule(node, scheme)]
    given = tree.fields(node, "a task", ("source", "target"))
    if "target" not in given:
        raise tree.error(node, "this task has no target; write {source: NAME, target: NAME}")
    sources = items(tree, given["source"], "source") if "source" in given else []
    targets = items(tree, given["target"], "target")
    for name in (*sources, *targets):
        tree.text(name, "each source or target")
    return [TaskRule(node, None, sources, target) for target in targets]


def _source(tree: YamlTree, node: "Node", domains: Domains) -> DomainEntry:
    domain = named_domain(tree, node, domains)
    if not domain["labelled"]:
        raise tree.error(node, f"{domain['name']!r} has no labels, so it cannot be a source")
    return domain


def _labelled(domains: Domains) -> list[DomainEntry]:
    return [domain for domain in domains.values() if domain["labelled"]]


def _without(domains: Sequence[DomainEntry], other: DomainEntry) -> tuple[DomainEntry, ...]:
    return tuple(domain for domain in domains if domain is not other)
