"""What a work directory holds, and what of it is out of date."""

from typing import NamedTuple

from dacli.core.errors import InputError
from dacli.features.embedding.model_folder import ModelFolder
from dacli.pipeline.features import describe_features, features_problem, newest_features
from dacli.pipeline.grids import grid_states
from dacli.pipeline.inputs import survey_again
from dacli.pipeline.roles import Roles, current_roles
from dacli.pipeline.runs import run_problem
from dacli.store.artifact import verify_artifact
from dacli.store.index import DomainEntry, FeaturesEntry
from dacli.store.workdir import Workdir

_INPUTS_CHANGED = "the input files have changed"


class Item(NamedTuple):
    kind: str
    name: str
    about: str
    file: str
    problem: str | None
    """Why it is out of date; None if it is current."""


class Status(NamedTuple):
    items: list[Item]
    roles: Roles | None
    notes: list[str]


def status(workdir: Workdir) -> Status:
    dataset = workdir.index["dataset"]
    grids = [Item("grid", *state) for state in grid_states(workdir)]
    if dataset is None:
        return Status(grids, None, [])
    notes, roles = [], None
    try:
        roles = current_roles(workdir)
    except InputError as unsettled:
        notes.append(str(unsettled))
    inputs, _ = survey_again(workdir, dataset)
    if inputs == "missing":
        notes.append("the input files are no longer where they were read; the stored copy is used")
    if inputs == "changed":
        notes.append(f"{_INPUTS_CHANGED}; later stages use the old copy until `dacli preprocess`")

    def item(kind: str, name: str, about: str, files: list[str], problem: str | None) -> Item:
        changed = _INPUTS_CHANGED if inputs == "changed" else None
        return Item(kind, name, about, files[0], _damage(workdir, files) or problem or changed)

    items = [
        item("domain", each["name"], _about(each, roles), [each["samples"], each["labels"]], None)
        for each in dataset["domains"]
    ]
    entry, model_problem = workdir.index["features"], None
    if entry and newest_features(workdir) == entry["settings"]:
        model_problem = _model_problem(workdir, entry)
        problem = features_problem(workdir) or model_problem
        name, about = entry["settings"]["kind"], describe_features(entry["settings"])
        items.append(item("features", name, about, [entry["file"]], problem))
    for run in workdir.index["runs"]:
        task = Roles.of(run)
        about = (
            f"{run['method']}, {run['classifier']}, {describe_features(run['features'])}, {task}"
        )
        problem = run_problem(workdir, run) or model_problem
        items.append(item("run", run["name"], about, [run["file"]], problem))
    return Status(items + grids, roles, notes)


def _damage(workdir: Workdir, files: list[str]) -> str | None:
    try:
        for file in files:
            verify_artifact(workdir.path / file)
    except InputError as refusal:
        return str(refusal)
    return None


def _model_problem(workdir: Workdir, entry: FeaturesEntry) -> str | None:
    """A model's folder may be gone, like the input files, but not hold another model."""
    if "model_folder" not in entry or not (path := workdir.locate(entry["model_folder"])).is_dir():
        return None
    try:
        same = ModelFolder(path, path.name).digest() == entry["settings"]["digest"]
    except InputError:
        same = False
    return None if same else "the model's folder has changed"


def _about(domain: DomainEntry, roles: Roles | None) -> str:
    role = roles.role_of(domain) if roles else None
    return (
        f"{role + ', ' if role else ''}{domain['count']:,} samples, {domain['labelled']:,} labelled"
    )
