"""A run's predictions for data that it has not seen."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.features.embedding.models import EMBEDDED, HOG, check_device, find_model, load_again
from dacli.ingest import NewData, ReadOptions, read_new
from dacli.ingest.hashes import PictureDomain
from dacli.pipeline.embed import colour_reader, embedded
from dacli.pipeline.model_file import read_model
from dacli.pipeline.predict import Labelled, named_or_newest
from dacli.pipeline.run_model import RunModel, completed, own_network_folder, stored_model
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class Request:
    path: Path
    options: ReadOptions
    network: str | None
    """A folder with the run's network."""
    device: str


def with_run(workdir: Workdir, name: str | None, request: Request) -> Labelled:
    """Use the named or the newest run."""
    run, notes = named_or_newest(workdir, name)
    model = stored_model(workdir, run)
    request = replace(request, network=request.network or own_network_folder(workdir, run))
    new, samples = _read(model, request)
    model = completed(workdir, run, model, fills=bool(np.isnan(samples.min())))
    return _labelled(model, new, samples, notes)


def with_model_file(file: Path, request: Request) -> Labelled:
    model = read_model(file)
    return _labelled(model, *_read(model, request), [])


def _read(model: RunModel, request: Request) -> tuple[NewData, Array]:
    """Return the data, and its samples as the model takes them."""
    check_device(request.device)
    if request.network and not model.network:
        raise InputError(f"--network: the run {model.run['name']} uses no network; leave it out")
    new = read_new(request.path, model.recipe, request.options)
    if model.labeller.features["kind"] not in EMBEDDED:
        return new, new.domain.samples
    if model.network:
        embedder = load_again(model.network, request.network, request.device)
    else:
        embedder = find_model(HOG).load(request.device)
    pictures = cast(PictureDomain, new.domain).originals.tolist()
    return new, embedded(embedder, colour_reader(new.survey), pictures)


def _labelled(model: RunModel, new: NewData, samples: Array, notes: list[str]) -> Labelled:
    domain, labeller = new.domain, model.labeller
    notes = [*notes, *model.notes, *(f"{domain.name}: {note}" for note in domain.notes)]
    probabilities = labeller.probabilities(samples)
    return Labelled(
        model.run["name"], domain.name, domain.ids, labeller.classes, probabilities, notes
    )
