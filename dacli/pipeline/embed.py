"""The stage that makes HOG, or the output of a pretrained network, the features."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import DacliError, InputError
from dacli.core.memory import require_memory
from dacli.core.parallel import spans, thread_stream
from dacli.features.embedding.base import Embedder, EmbeddingModel
from dacli.features.embedding.models import check_device, find_model
from dacli.ingest import Survey
from dacli.pipeline.features import require_pictures, stored_originals
from dacli.pipeline.inputs import survey_again
from dacli.pipeline.roles import require_dataset
from dacli.store.artifact import Artifact, digest
from dacli.store.index import FeaturesEntry
from dacli.store.vectors import VectorCache
from dacli.store.workdir import Workdir, file_name

if TYPE_CHECKING:
    from PIL.Image import Image

Name = TypeVar("Name")

_INPUT_PROBLEMS = {
    "changed": "the input files have changed since `dacli preprocess`",
    "missing": "the input files are no longer where `dacli preprocess` read them",
}


class Embedded(NamedTuple):
    settings: dict[str, Any]
    pictures: int
    width: int
    computed: int
    """How many pictures went through the model in this call."""
    device: str | None
    """None if none did."""
    file: str
    notes: list[str]
    unchanged: bool


def embed(workdir: Workdir, name: str, device: str, force: bool = False) -> Embedded:
    """Embed all domains with the model of this name; no label is read."""
    check_device(device)
    require_pictures(workdir, "embedded")
    model = find_model(name)
    dataset = require_dataset(workdir)
    samples = [domain["samples"] for domain in dataset["domains"]]
    file = file_name("features", "embed", digest(model.settings, model.digest, samples))
    state, survey = survey_again(workdir, dataset)

    stored = not force and workdir.holds(file)
    missing: list[str] = []
    embedder = None
    if not stored:
        originals = stored_originals(workdir)
        wanted = set(np.concatenate(originals).tolist())
        cache = VectorCache(workdir.path, model.digest, model.settings)
        vectors = {} if force else cache.find(wanted)
        # In the order of their hashes, so that no batch owes anything to names or labels.
        if missing := sorted(wanted - vectors.keys()):
            if survey is None:
                raise InputError(
                    f"{_INPUT_PROBLEMS[state]}, and `embed` needs the original pictures; "
                    "run `dacli preprocess PATH` again"
                )
            embedder = model.load(device)
            vectors |= cache.keep(vector_batches(embedder, colour_reader(survey), missing))
        workdir.add(file, _artifact(workdir, model, originals, vectors))

    entry = FeaturesEntry(file=file, settings=model.settings, samples=samples, tuned_on=[])
    if model.folder:
        entry["model_folder"] = workdir.seen_from_here(model.folder)
    unchanged = stored and workdir.index["features"] == entry
    workdir.change(lambda index: index.update({"features": entry}))

    notes = [] if survey else [f"{_INPUT_PROBLEMS[state]}; these features are of what it read"]
    count = sum(domain["count"] for domain in dataset["domains"])
    width = workdir.read(file, ()).meta["width"]
    used = embedder.device if embedder else None
    return Embedded(model.settings, count, width, len(missing), used, file, notes, unchanged)


def vector_batches(
    embedder: Embedder, read: Callable[[Name], "Image"], pictures: Sequence[Name]
) -> Iterator[tuple[Sequence[Name], Array]]:
    """Yield (pictures, their vectors) in order; `read` gives a picture in colour."""
    from dacli.ingest.decoding import quiet_decoding

    def vectors_of(batch: Sequence[Name]) -> tuple[Sequence[Name], Array]:
        vectors = embedder.vectors([embedder.prepare(read(each)) for each in batch])
        if not np.isfinite(vectors).all():
            raise DacliError("the model gave features that are not finite; choose another model")
        require_memory(
            2 * len(pictures) * vectors[0].nbytes,
            f"holding the features of {len(pictures):,} pictures",
            "use fewer pictures, or a model with fewer features",
        )
        return batch, vectors

    batches = [pictures[span] for span in spans(len(pictures), embedder.batch_size)]
    with quiet_decoding():
        yield from thread_stream(vectors_of, batches, "Embedding")


def embedded(
    embedder: Embedder, read: Callable[[Name], "Image"], pictures: Sequence[Name]
) -> Array:
    return np.concatenate([vectors for _, vectors in vector_batches(embedder, read, pictures)])


def colour_reader(survey: Survey) -> Callable[[str], "Image"]:
    """Return what reads a picture of the survey by its hash."""
    from dacli.ingest.originals import Originals

    return Originals(survey).read


def _artifact(
    workdir: Workdir, model: EmbeddingModel, originals: list[Array], vectors: dict[str, Array]
) -> Artifact:
    domains = require_dataset(workdir)["domains"]
    arrays = {"domains": np.array([domain["name"] for domain in domains])}
    for number, (domain, pictures) in enumerate(zip(domains, originals, strict=True)):
        arrays[f"X{number}"] = np.stack([vectors[picture] for picture in pictures.tolist()])
        arrays[f"ids{number}"] = workdir.read(domain["samples"], ["ids"]).arrays["ids"]
    inputs = [model.digest, *(domain["samples"] for domain in domains)]
    meta = {"stage": "embed", "settings": model.settings, "inputs": inputs}
    return Artifact(meta | {"width": arrays["X0"].shape[1], "revision": model.revision}, arrays)
