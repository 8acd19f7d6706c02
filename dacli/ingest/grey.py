"""One picture as resized grey levels."""

from pathlib import Path

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.ingest.decoding import UnreadableError, decode
from dacli.ingest.files import is_file, open_file

_LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)


def read_grey(path: Path, size: tuple[int, int]) -> Array:
    """Return the first frame, (height, width): uint8, or float32 if it has more than 8 bits."""
    try:
        if not is_file(path):
            raise UnreadableError("missing, or a broken link")
        with open_file(path) as file:
            if not file.peek(1):
                raise UnreadableError("empty")
            return _resized(decode(file, path, "L"), size)
    except OSError as error:
        raise UnreadableError(error.strerror) from error


def array_grey(pixels: Array, size: tuple[int, int]) -> Array:
    """Return the same for an array of shape (height, width) or (height, width, 3)."""
    if pixels.dtype == np.uint8:
        return _resized(Image.fromarray(pixels).convert("L"), size)
    levels = pixels.astype(np.float32)
    return _resized(Image.fromarray(levels @ _LUMA if levels.ndim == 3 else levels), size)


def _resized(image: Image.Image, size: tuple[int, int]) -> Array:
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR))
