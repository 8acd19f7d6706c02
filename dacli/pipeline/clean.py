"""Free the space of what is out of date."""

from dataclasses import dataclass
from pathlib import Path

from dacli.pipeline.roles import require_dataset
from dacli.pipeline.runs import run_problem
from dacli.store.index import Index
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class Cleaned:
    runs: list[str]
    sizes: dict[Path, int]


def clean(workdir: Workdir) -> Cleaned:
    """Delete the out-of-date runs, and every artifact that nothing else needs."""
    require_dataset(workdir)
    stale = {r["file"]: r["name"] for r in workdir.index["runs"] if run_problem(workdir, r)}
    workdir.change(
        lambda index: index.update({"runs": [r for r in index["runs"] if r["file"] not in stale]})
    )
    return Cleaned(list(stale.values()), workdir.sweep(_files_in_use))


def _files_in_use(index: Index) -> set[str]:
    domains = list(index["dataset"]["domains"]) if index["dataset"] else []
    files = {index["features"]["file"]} if index["features"] else set()
    for run in index["runs"]:
        files.add(run["file"])
        domains += [*run["sources"], run["target"]]
    return files | {domain[part] for domain in domains for part in ("samples", "labels")}
