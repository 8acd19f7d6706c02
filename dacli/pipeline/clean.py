"""Free the space of what is out of date."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dacli.pipeline.features import newest_features, stored_originals
from dacli.pipeline.grids import sweep_grids
from dacli.pipeline.roles import require_dataset
from dacli.pipeline.runs import run_problem
from dacli.store.grids import GridStore
from dacli.store.index import Index
from dacli.store.vectors import cached_files
from dacli.store.workdir import Workdir


class Cleaned(NamedTuple):
    runs: list[str]
    sizes: dict[Path, int]


def clean(workdir: Workdir, on_wait: Callable[[], None]) -> Cleaned:
    """Delete the out-of-date runs, and every artifact that nothing else needs."""
    if not GridStore(workdir.path).all():
        require_dataset(workdir)
    with workdir.alone(on_wait):
        cleaned = _clean_stages(workdir) if workdir.index["dataset"] else Cleaned([], {})
        return Cleaned(cleaned.runs, cleaned.sizes | sweep_grids(workdir.path))


def _clean_stages(workdir: Workdir) -> Cleaned:
    runs = workdir.index["runs"]
    stale = [run["name"] for run in runs if run_problem(workdir, run)]
    current = [run for run in runs if run["name"] not in stale]
    workdir.change(lambda index: index.update({"runs": current}))
    # Labels that were given by hand need their audit, should its target ever come back.
    audits = {f"audits/{path.name}" for path in workdir.path.glob("audits/*")}
    in_use = _files_in_use(workdir.index) | _cache_in_use(workdir) | audits
    return Cleaned(stale, workdir.sweep(in_use))


def _cache_in_use(workdir: Workdir) -> set[str]:
    """Embeddings are dear, so those of the present pictures stay, whatever their model."""
    if newest_features(workdir)["kind"] == "table":
        return set()
    pictures = {picture for domain in stored_originals(workdir) for picture in domain.tolist()}
    return cached_files(workdir.path, pictures)


def _files_in_use(index: Index) -> set[str]:
    domains = list(index["dataset"]["domains"]) if index["dataset"] else []
    files = {index["features"]["file"]} if index["features"] else set()
    for run in index["runs"]:
        files.add(run["file"])
        domains += [*run["sources"], run["target"]]
    return files | {domain[part] for domain in domains for part in ("samples", "labels")}
