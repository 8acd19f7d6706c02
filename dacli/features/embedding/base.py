"""What the `embed` stage asks of a model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from dacli.core.arrays import Array

if TYPE_CHECKING:
    from PIL.Image import Image


class Embedder(Protocol):
    """A loaded model. Several threads call it at once."""

    @property
    def device(self) -> str: ...

    @property
    def batch_size(self) -> int: ...

    def prepare(self, picture: "Image") -> Array:
        """Turn an RGB picture of any size into the model's input."""

    def vectors(self, prepared: Sequence[Array]) -> Array:
        """Return float32 (pictures, features)."""


class EmbeddingModel(NamedTuple):
    """A model that was found and told apart from all others, but is not loaded."""

    settings: dict[str, Any]
    digest: str
    """Of all that decides a picture's features."""
    load: Callable[[str], Embedder]
    """Takes the value of `--device`."""
    folder: Path | None = None
    """Where the user keeps it, if it is the user's own."""
    revision: str | None = None
    """Its commit on the hub, if it is from there."""
