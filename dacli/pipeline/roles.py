"""Which domains are the sources, and which is the target."""

from typing import NamedTuple

from dacli.core.errors import InputError, listing, unknown_name
from dacli.store.index import DatasetEntry, DomainEntry, Index, RoleFlags, RunEntry
from dacli.store.workdir import Workdir

NO_FLAGS = RoleFlags(sources=[], target=None)


class RolesUnsettled(InputError):
    """Nothing says which domain is the target, or no other domain has labels."""


class Roles(NamedTuple):
    sources: tuple[DomainEntry, ...]
    target: DomainEntry

    @staticmethod
    def of(run: RunEntry) -> "Roles":
        return Roles(tuple(run["sources"]), run["target"])

    @property
    def source_names(self) -> list[str]:
        return [source["name"] for source in self.sources]

    @property
    def flags(self) -> RoleFlags:
        """The flags that give these roles."""
        return RoleFlags(sources=self.source_names, target=self.target["name"])

    @property
    def label_files(self) -> list[str]:
        """The only labels that may be read before evaluation."""
        return [source["labels"] for source in self.sources]

    def role_of(self, domain: DomainEntry) -> str | None:
        return "target" if domain == self.target else "source" if domain in self.sources else None

    def __str__(self) -> str:
        return f"{listing(self.source_names)} -> {self.target['name']}"


def require_dataset(workdir: Workdir) -> DatasetEntry:
    dataset = workdir.index["dataset"]
    if dataset is None:
        raise InputError(f"{workdir.path} holds no data; run `dacli preprocess PATH` first")
    return dataset


def take_flags(workdir: Workdir, flags: RoleFlags) -> None:
    """Check the flags of this call, and remember them for the next."""
    if flags == NO_FLAGS:
        return
    domains = _domains(require_dataset(workdir))
    for name in _named(flags):
        if name not in domains:
            raise unknown_name("domain", name, domains)
    if flags["target"] in flags["sources"]:
        raise InputError(f"{flags['target']!r} is both --source and --target; give it one role")
    for name in flags["sources"]:
        _require_labels(domains[name])
    target = flags["target"] or _target(workdir.index, domains, flags["sources"])
    remembered = RoleFlags(sources=list(dict.fromkeys(flags["sources"])), target=target)
    workdir.change(lambda index: index.update({"roles": remembered}))


def current_roles(workdir: Workdir) -> Roles:
    """Return the roles that the last flags, `dataset.yaml` or the domains themselves give."""
    domains = _domains(require_dataset(workdir))
    given = next(iter(_statements(workdir.index, domains)), NO_FLAGS)
    target = given["target"] or _target(workdir.index, domains, given["sources"])
    if len(domains) == 1:
        raise RolesUnsettled(
            f"{listing(domains)} is the only domain; give `dacli preprocess` a source and a target"
        )
    if target is None:
        raise RolesUnsettled(
            f"which of the domains {listing(domains, most=30)} is the target? "
            "Name it with --target NAME, and the sources with --source NAME if not all others"
        )
    others = [name for name, domain in domains.items() if name != target and domain["labelled"]]
    sources = given["sources"] or others
    if not sources:
        raise RolesUnsettled(
            f"no domain besides the target {target!r} has labels; a source needs one folder per "
            "label, or a label column (preprocess --label COLUMN)"
        )
    return Roles(tuple(_require_labels(domains[name]) for name in sources), domains[target])


def _statements(index: Index, domains: dict[str, DomainEntry]) -> list[RoleFlags]:
    """Return what has been said about the roles of these domains, the weightiest first."""
    by_name = RoleFlags(
        sources=["source"] if "source" in domains else [],
        target="target" if "target" in domains else None,
    )
    described = index["dataset"]["roles"] if index["dataset"] else NO_FLAGS
    return [
        flags
        for flags in (index["roles"], described, by_name)
        if flags != NO_FLAGS and all(name in domains for name in _named(flags))
    ]


def _target(index: Index, domains: dict[str, DomainEntry], sources: list[str]) -> str | None:
    for flags in _statements(index, domains):
        if flags["target"] is not None and flags["target"] not in sources:
            return flags["target"]
    others = [name for name in domains if name not in sources]
    unlabelled = [name for name in others if not domains[name]["labelled"]]
    candidates = unlabelled or others
    return candidates[0] if len(candidates) == 1 else None


def _require_labels(domain: DomainEntry) -> DomainEntry:
    if not domain["labelled"]:
        raise InputError(f"{domain['name']!r} has no labels, so it cannot be a source")
    return domain


def _named(flags: RoleFlags) -> list[str]:
    return [*flags["sources"], *([] if flags["target"] is None else [flags["target"]])]


def _domains(dataset: DatasetEntry) -> dict[str, DomainEntry]:
    return {domain["name"]: domain for domain in dataset["domains"]}
