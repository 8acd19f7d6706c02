"""The stored runs: finding them, telling which are out of date, and adding one."""

from collections.abc import Sequence
from itertools import count

from dacli.core.errors import InputError, listing, unknown_name
from dacli.pipeline.features import describe_features, newest_features
from dacli.pipeline.roles import require_dataset
from dacli.store.index import Index, RunEntry
from dacli.store.workdir import Workdir

SOURCE_ONLY = "source-only"


def run_problem(workdir: Workdir, run: RunEntry) -> str | None:
    """Say why a run is out of date, if it is. Other target labels or roles do not make it so."""
    domains = require_dataset(workdir)["domains"]
    files = {domain[part] for domain in domains for part in ("samples", "labels")}
    for domain in (*run["sources"], run["target"]):
        if domain["samples"] not in files:
            return f"the data of {domain['name']} has changed"
    for domain in run["sources"]:
        if domain["labels"] not in files:
            return f"the labels of {domain['name']} have changed"
    features = newest_features(workdir)
    if run["features"] != features:
        old, new = describe_features(run["features"]), describe_features(features)
        return f"its features were {old}, now {new}" if old != new else f"{new} has changed"
    return "a later run took its name" if run["replaced"] else None


def find_runs(workdir: Workdir, names: Sequence[str]) -> tuple[list[RunEntry], list[str]]:
    """Return the runs with these names or, without names, the current ones; and notes on them."""
    require_dataset(workdir)
    runs = {run["name"]: run for run in workdir.index["runs"]}
    if not runs:
        raise InputError(f"{workdir.path} holds no run; run `dacli fit` or `dacli adapt` first")
    for name in names:
        if name not in runs:
            raise unknown_name("run", name, runs)
    problems = {name: run_problem(workdir, run) for name, run in runs.items()}
    if names:
        names = list(dict.fromkeys(names))
        notes = [f"{name} is out of date: {problems[name]}" for name in names if problems[name]]
        return [runs[name] for name in names], notes

    current = [run for name, run in runs.items() if not problems[name]]
    stale = [name for name, run in runs.items() if problems[name] and not run["replaced"]]
    if not current:
        raise InputError(
            f"every run is out of date ({stale[-1]}: {problems[stale[-1]]}); run `dacli fit` or "
            "`dacli adapt` again, or name the run"
        )
    return current, [f"passed over, being out of date: {listing(stale)}"] if stale else []


def add_run(index: Index, run: RunEntry) -> None:
    """Make `run` the newest. Another that had its name is kept as NAME@1, NAME@2 and so on."""
    runs = [other for other in index["runs"] if other["file"] != run["file"]]
    taken = {other["name"] for other in runs}
    for other in runs:
        if other["name"] == run["name"]:
            spare_names = (f"{run['name']}@{number}" for number in count(1))
            other["name"] = next(name for name in spare_names if name not in taken)
            other["replaced"] = True
    index["runs"] = [*runs, run.copy()]
