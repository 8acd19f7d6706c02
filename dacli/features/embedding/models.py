"""From the value of `--model` to a model, without loading torch."""

import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TypedDict

from dacli.core.errors import InputError
from dacli.core.params import AUTO
from dacli.core.version import __version__
from dacli.features.embedding.base import Embedder, EmbeddingModel
from dacli.features.embedding.extra import missing_extra
from dacli.features.embedding.model_folder import ModelFolder
from dacli.store.artifact import digest

HOG, NETWORK = "hog", "network"
EMBEDDED = (HOG, NETWORK)

_DEVICE = re.compile(r"auto|cpu|mps|cuda(:\d+)?")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


class NetworkOrigin(TypedDict):
    """What tells the network that made some features from all others."""

    name: str
    """On the hub, or the last part of a folder's path."""
    revision: str | None
    digest: str
    version: str
    """Of the dacli that took the digest."""


def find_model(name: str) -> EmbeddingModel:
    """Take `hog`, else a folder, else a name on the Hugging Face Hub, which is downloaded once."""
    if name == HOG:
        return EmbeddingModel({"kind": HOG}, digest(HOG, __version__), _load_hog)
    is_own = _is_folder(name)
    folder = ModelFolder(Path(name), name) if is_own else _from_hub(name)
    hashed = folder.digest()
    return EmbeddingModel(
        {"kind": NETWORK, "model": model_title(name), "digest": hashed},
        hashed,
        partial(_load_network, folder),
        folder.path if is_own else None,
        None if is_own else folder.path.name,
    )


def load_again(origin: NetworkOrigin, copy: str | None, device: str) -> Embedder:
    """Load that very network, from the folder `copy` or else from the hub."""
    name = origin["name"]
    if copy and Path(copy).is_dir():
        folder = ModelFolder(Path(copy), copy)
    elif copy or not _HUB_NAME.fullmatch(name):
        where = f", which is not at {copy}" if copy else ""
        raise InputError(f"the run needs the network {name}{where}; give its folder as --network")
    else:
        folder = _from_hub(name, origin["revision"])
    if folder.digest(origin["version"]) != origin["digest"]:
        wanted = f"{name} at revision {origin['revision']}" if origin["revision"] else name
        raise InputError(
            f"{folder.name} has other weights or settings than the network that the run was made "
            f"with, {wanted}; give a folder with that one as --network"
        )
    return _load_network(folder, device)


def model_title(name: str) -> str:
    """Return what runs call a model: of a folder, only the last part of its path."""
    return Path(name).resolve().name if _is_folder(name) else name


def check_device(device: str) -> None:
    if not _DEVICE.fullmatch(device):
        raise InputError(f"--device {device}: choose from auto, cpu, cuda, cuda:N and mps")


def _is_folder(name: str) -> bool:
    # The names of built-in features keep their meaning beside a folder that is called so.
    return name not in ("", HOG, "lbp", "pixels") and Path(name).is_dir()


def _from_hub(name: str, revision: str | None = None) -> ModelFolder:
    if not _HUB_NAME.fullmatch(name) or Path(name).is_file():
        raise InputError(
            f"unknown model {name!r}; give hog, a Hugging Face name such as "
            "facebook/dinov2-small, or a folder with config.json and model.safetensors"
        )
    # Other packages bring the hub's client too, and the download would be in vain.
    if not all(map(find_spec, ("huggingface_hub", "torch"))):
        raise missing_extra(name)
    from dacli.features.embedding.hub import downloaded

    return downloaded(name, revision)


def _load_hog(_device: str) -> Embedder:
    from dacli.features.embedding.hog import Hog

    return Hog()


def _load_network(folder: ModelFolder, device: str) -> Embedder:
    if not all(map(find_spec, ("torch", folder.library()))):
        raise missing_extra(folder.name)
    from dacli.features.embedding.allocation import lasting_objects, reuse_freed_memory

    reuse_freed_memory()
    with lasting_objects():
        from dacli.features.embedding.network import Network

        return Network(folder, None if device == AUTO else device)
