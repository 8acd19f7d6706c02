"""One run as a file that needs no work directory. docs/models.md describes its content."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.fitted import UnknownKind
from dacli.features.embedding.models import EMBEDDED
from dacli.pipeline.labeller import Labeller
from dacli.pipeline.predict import named_or_newest
from dacli.pipeline.run_model import RunModel, completed, stored_model
from dacli.pipeline.solve import Predictor
from dacli.store.artifact import Artifact, read_artifact, write_artifact
from dacli.store.workdir import Workdir

_STAGE = "export"
_REMEDY = "give a file that `dacli export` wrote"
_KINDS_WITH_SAMPLES = {"neighbours", "kernel-svm", "gaussian-columns", "stand-in"}


@dataclass(frozen=True)
class Exported:
    model: RunModel
    path: Path
    size: int
    holds_samples: bool
    notes: list[str]


def export(workdir: Workdir, name: str | None, path: Path) -> Exported:
    """Write the named or the newest run."""
    run, notes = named_or_newest(workdir, name)
    _check_place(path)
    model = completed(workdir, run, stored_model(workdir, run))
    labeller = model.labeller
    arrays = {"classes": np.array(labeller.classes)} | labeller.predictor.pack()
    meta = {
        "stage": _STAGE,
        "run": model.run,
        "recipe": model.recipe,
        "features": labeller.features,
        "network": model.network,
        "agreement": labeller.agreement,
        "holds_samples": _holds_samples(arrays),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    write_artifact(path.resolve(), Artifact(meta, arrays))
    return Exported(model, path, path.stat().st_size, _holds_samples(arrays), notes + model.notes)


def read_model(path: Path) -> RunModel:
    if path.is_dir():
        raise InputError(f"{path} is a folder; {_REMEDY}, or name a network with --network")
    meta = read_artifact(path, (), _REMEDY).meta
    if meta.get("stage") != _STAGE:
        raise InputError(f"{path} is part of a work directory, not a model; {_REMEDY}")
    arrays = read_artifact(path, None, _REMEDY).arrays
    try:
        classes, predictor = tuple(arrays["classes"].tolist()), Predictor.unpack(arrays)
        labeller = Labeller(classes, meta["features"], predictor, meta["agreement"])
        model = RunModel(meta["run"], meta["recipe"], meta["network"], labeller)
        _try_out(model)
    except UnknownKind as error:
        raise InputError(
            f"{path} has a part that this dacli does not know ({error}); upgrade dacli"
        ) from error
    except (AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{path} is damaged, as its parts do not fit; {_REMEDY}") from error
    return model


def _check_place(path: Path) -> None:
    """Matrices are .npz too, and a slip must not put a model in the place of the user's data."""
    if not path.exists():
        return
    try:
        is_model = path.is_file() and read_artifact(path, ()).meta.get("stage") == _STAGE
    except InputError:
        is_model = path.stat().st_size == 0
    if not is_model:
        raise InputError(f"{path} exists and is no model file; name another file to write")


def _holds_samples(arrays: Mapping[str, Array]) -> bool:
    return any(arrays[key].item() in _KINDS_WITH_SAMPLES for key in arrays if key.endswith(".kind"))


def _try_out(model: RunModel) -> None:
    labeller = model.labeller
    if labeller.features["kind"] not in EMBEDDED:
        blank = labeller.probabilities(np.zeros((1, *model.recipe["shape"])))
        if blank.shape != (1, len(labeller.classes)):
            raise ValueError
