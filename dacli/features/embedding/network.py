"""Run a pretrained network, whichever library it comes from."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Protocol

import numpy as np
import torch
from PIL import Image

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.features.embedding.cpu_kernels import use_fast_kernels
from dacli.features.embedding.model_folder import ModelFolder
from dacli.features.embedding.torchvision_import import import_torchvision

# Each call lays the weights out anew, and larger batches no longer fit the cache.
_CPU_BATCH = 8
_GPU_BATCH = 32


class Pretrained(Protocol):
    @property
    def module(self) -> torch.nn.Module: ...

    def inputs(self, picture: Image.Image) -> torch.Tensor:
        """Apply the model's own preprocessing."""

    def features(self, batch: torch.Tensor) -> torch.Tensor: ...


class Network:
    """Threads take a batch each. On a CPU they also compute it; on a GPU they take turns."""

    def __init__(self, folder: ModelFolder, device: str | None) -> None:
        self.device = _usable_device(device)
        on_cpu = self.device == "cpu"
        self.batch_size = _CPU_BATCH if on_cpu else _GPU_BATCH
        self._turn: AbstractContextManager[object] = nullcontext() if on_cpu else threading.Lock()
        torch.set_num_threads(1)
        # TensorFloat-32 keeps three digits, which would make features depend on the device.
        torch.backends.cudnn.allow_tf32 = False
        import_torchvision()
        with _loading(folder), _within_gpu_memory():
            self._pretrained = _read(folder)
            self._pretrained.module.eval()
            if on_cpu:
                use_fast_kernels(self._pretrained.module)
            self._pretrained.module.to(self.device)
            # A model that needs more than pictures shows it here, rather than in the first batch.
            self.vectors([self.prepare(Image.new("RGB", (224, 224)))])

    def prepare(self, picture: Image.Image) -> Array:
        return self._pretrained.inputs(picture).numpy()

    def vectors(self, prepared: Sequence[Array]) -> Array:
        # Some models keep a picture's proportions, and padding would let its neighbours show.
        same_shape = len({each.shape for each in prepared}) == 1
        groups = [prepared] if same_shape else [[each] for each in prepared]
        return np.concatenate([self._forward(np.stack(group)) for group in groups])

    def _forward(self, batch: Array) -> Array:
        with self._turn, _within_gpu_memory(), torch.inference_mode():
            inputs = torch.from_numpy(batch).to(self.device)
            # A copy, because a view of the class token would keep all other tokens in memory.
            return self._pretrained.features(inputs).cpu().numpy().copy()


def _usable_device(wanted: str | None) -> str:
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    usable = ["cuda"] * bool(gpus) + gpus + ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if wanted is not None and wanted not in usable:
        raise InputError(
            f"--device {wanted}: torch {torch.__version__} finds no such device; choose from "
            f"{', '.join(usable)}"
        )
    return wanted or usable[0]


def _read(folder: ModelFolder) -> Pretrained:
    if folder.library() == "timm":
        from dacli.features.embedding.from_timm import TimmNetwork

        return TimmNetwork(folder)
    from dacli.features.embedding.from_transformers import TransformersNetwork

    return TransformersNetwork(folder)


@contextmanager
def _within_gpu_memory() -> Iterator[None]:
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise InputError("the model does not fit the GPU's memory; pass --device cpu") from error


@contextmanager
def _loading(folder: ModelFolder) -> Iterator[None]:
    """Turn the libraries' warnings into nothing, and their errors into one line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        # The libraries raise errors of many types on models that they do not know.
        if "trust_remote_code" in str(error):
            raise InputError(
                f"{folder.name} brings code of its own, which dacli never runs; choose a model "
                "that transformers or timm knows"
            ) from error
        cause = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{folder.library()} cannot use {folder.name} on pictures ({cause:.200}); check its "
            f"files, upgrade {folder.library()}, or choose another model"
        ) from error
