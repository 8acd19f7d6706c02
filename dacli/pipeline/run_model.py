"""All that a stored run needs to label new data."""

from dataclasses import dataclass, replace
from typing import Any

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.recipe import Recipe
from dacli.features.embedding.models import EMBEDDED, NETWORK, NetworkOrigin
from dacli.pipeline.features import raw_samples
from dacli.pipeline.labeller import Labeller
from dacli.pipeline.preprocess import stored_recipe
from dacli.pipeline.solve import Predictor
from dacli.store.artifact import UnreadableArtifact
from dacli.store.index import RunEntry
from dacli.store.workdir import Workdir, file_name


@dataclass(frozen=True)
class RunModel:
    run: dict[str, Any]
    """Its `name`, `source`, `target`, `settings` and `notes`."""
    recipe: Recipe
    network: NetworkOrigin | None
    labeller: Labeller

    @property
    def notes(self) -> list[str]:
        notes = list(self.run["notes"])
        if self.labeller.agreement is not None:
            notes.append(
                "its method labels only the target itself, so a model was trained on those "
                f"predictions; it repeats {self.labeller.agreement:.1f}% of them"
            )
        return [f"{self.run['name']}: {note}" for note in notes]


def stored_model(workdir: Workdir, run: RunEntry) -> RunModel:
    """Return the model as the run keeps it, which may need to be `completed`."""
    recipe = stored_recipe(workdir, run["target"]["samples"])
    stored = workdir.read(run["file"])
    classes = tuple(stored.arrays["classes"].tolist())
    described = {
        "name": run["name"],
        "source": [source["name"] for source in run["sources"]],
        "target": run["target"]["name"],
        "settings": stored.meta["settings"],
        "notes": stored.meta["notes"],
    }
    network = None
    if run["features"]["kind"] == NETWORK:
        meta = workdir.read(_embedding(workdir, run)[0], ()).meta
        network = NetworkOrigin(
            name=run["features"]["model"],
            revision=meta.get("revision"),
            digest=run["features"]["digest"],
            version=meta["versions"]["dacli"],
        )
    labeller = Labeller(classes, run["features"], Predictor.unpack(stored.arrays))
    return RunModel(described, recipe, network, labeller)


def completed(workdir: Workdir, run: RunEntry, model: RunModel, fills: bool = True) -> RunModel:
    """Add a stand-in where the method has no model and, if it `fills`, values for missing ones."""
    labeller = model.labeller
    if fills and labeller.lacks_filling:
        sources = [raw_samples(workdir, source["samples"]) for source in run["sources"]]
        labeller = labeller.with_filling(sources, _target_samples(workdir, run))
    if labeller.lacks_model:
        probabilities = workdir.read(run["file"], ["probabilities"]).arrays["probabilities"]
        labeller = labeller.with_stand_in(_target_samples(workdir, run), probabilities)
    return replace(model, labeller=labeller)


def own_network_folder(workdir: Workdir, run: RunEntry) -> str | None:
    """Return where the run's network lies, if it is the user's own and still the newest."""
    entry = workdir.index["features"]
    if entry and entry["settings"] == run["features"] and "model_folder" in entry:
        return str(workdir.locate(entry["model_folder"]))
    return None


def _target_samples(workdir: Workdir, run: RunEntry) -> Array:
    if run["features"]["kind"] not in EMBEDDED:
        return raw_samples(workdir, run["target"]["samples"])
    file, name = _embedding(workdir, run)
    return workdir.read(file, [name]).arrays[name]


def _embedding(workdir: Workdir, run: RunEntry) -> tuple[str, str]:
    """Return the artifact and the array with the target's features, which may be old by now."""
    for path in sorted(workdir.path.glob(file_name("features", "embed", "*"))):
        file = path.relative_to(workdir.path).as_posix()
        try:
            meta = workdir.read(file, ()).meta
        except UnreadableArtifact:
            continue
        domains = meta["inputs"][1:]
        if meta["settings"] == run["features"] and run["target"]["samples"] in domains:
            return file, f"X{domains.index(run['target']['samples'])}"
    raise InputError(
        f"the features of the run {run['name']} are no longer in {workdir.path}; run "
        "`dacli embed` again with the same model"
    )
