"""The files of a pretrained network, as transformers and timm save them."""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from dacli.core.errors import InputError
from dacli.core.version import __version__
from dacli.store.artifact import digest

_CONFIG = "config.json"
_PREPROCESSING = ("preprocessor_config.json", "processor_config.json")
_WEIGHTS = "model.safetensors"
_SHARD_INDEX = "model.safetensors.index.json"

DESCRIPTIONS = (_CONFIG, *_PREPROCESSING)
WEIGHT_PATTERNS = (_WEIGHTS, _SHARD_INDEX, "model-*-of-*.safetensors")


class ModelFolder(NamedTuple):
    path: Path
    name: str
    """As the user gave it."""

    def library(self) -> str:
        """Return `timm` or `transformers`, or refuse a model that takes no pictures."""
        if not (self.path / _CONFIG).is_file():
            raise InputError(
                f"{self.name} has no {_CONFIG}; give a model that transformers or timm saved"
            )
        if "architecture" in self._json(_CONFIG):
            return "timm"
        if not self._present(_PREPROCESSING):
            raise InputError(
                f"{self.name} has no {_PREPROCESSING[0]}; give a model for pictures, or save its "
                "image processor beside it"
            )
        return "transformers"

    def files(self) -> list[str]:
        """Return all that decide the features, or say which one is lacking."""
        return [*self._present(DESCRIPTIONS), *self._weights()]

    def digest(self, version: str = __version__) -> str:
        hashes = {}
        for name in self.files():
            with (self.path / name).open("rb") as file:
                hashes[name] = hashlib.file_digest(file, "sha256").hexdigest()
        return digest(hashes, version)

    def _weights(self) -> list[str]:
        names = [_WEIGHTS]
        # timm knows no shards, and would turn to a pickle beside them.
        takes_shards = self.library() == "transformers"
        if takes_shards and self._present((_WEIGHTS, _SHARD_INDEX)) == [_SHARD_INDEX]:
            names = sorted(set(self._json(_SHARD_INDEX).get("weight_map", {}).values())) or names
        for name in names:
            if not (name.endswith(".safetensors") and (self.path / name).is_file()):
                raise InputError(
                    f"{self.name} has no {Path(name).stem}.safetensors; other weights are pickles, "
                    "which can run code, so save the model as safetensors or choose another"
                )
        return names

    def _present(self, names: tuple[str, ...]) -> list[str]:
        return [name for name in names if (self.path / name).is_file()]

    def _json(self, name: str) -> dict[str, Any]:
        try:
            return dict(json.loads((self.path / name).read_bytes()))
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.path / name} is damaged; save or copy it again") from error
