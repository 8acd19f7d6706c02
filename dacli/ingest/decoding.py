"""From a file's bytes to the picture that a viewer shows, in grey or in colour."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from dacli.core.errors import InputError
from dacli.core.memory import require_memory

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_MOST_PIXELS = 175_000_000
_TOO_LARGE = "over 175 megapixels"
_BYTES_PER_PIXEL = {"L": 10, "RGB": 16}
_PHOTOMETRIC, _ZERO_IS_WHITE = 262, 0

Mode = Literal["L", "RGB"]


class UnreadableError(Exception):
    """Holds the cause in a few words."""


def decode(file: BinaryIO, path: Path, mode: Mode) -> Image.Image:
    """Return the first frame, upright and opaque: in `mode`, or as floats if it is deep grey."""
    try:
        # Given a name, Pillow maps an uncompressed TIFF into memory and scrambles a rotated one.
        image = Image.open(file, formats=_FORMATS)
        pixels = image.width * image.height
        if pixels > _MOST_PIXELS:
            raise UnreadableError(_TOO_LARGE)
        require_memory(_BYTES_PER_PIXEL[mode] * pixels, f"decoding {path}", "make it smaller")
        # No `draft` for JPEG: it is faster, but moves grey levels by up to 8 in 255.
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return _opaque(image, mode)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadableError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnreadableError("not JPEG, PNG, BMP, TIFF, WebP or GIF") from error
    except Exception as error:
        # Pillow's decoders raise errors of many types on damaged files.
        raise UnreadableError(getattr(error, "strerror", None) or str(error)) from error


@contextmanager
def quiet_decoding() -> Iterator[None]:
    """Drop Pillow's warnings of odd metadata, and of sizes that are within the limit here."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        yield


def _opaque(image: Image.Image, mode: Mode) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.array(image, dtype=np.float32)
        if not np.isfinite(levels).all():
            raise UnreadableError("holds NaN or infinity")
        if image.mode != "F" and getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == _ZERO_IS_WHITE:
            # Pillow turns such a TIFF round only if it has up to 8 bits.
            levels = np.iinfo(np.uint16).max - levels
        if "transparency" in image.info:
            levels[levels == image.info["transparency"]] = np.iinfo(np.uint16).max
        return Image.fromarray(levels)
    if image.has_transparency_data:
        coloured = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Image.new(mode, image.size, "white")
        paper.paste(coloured.convert(mode), mask=coloured)
        return paper
    if (image.mode, mode) == ("LAB", "L"):
        return image.getchannel("L")
    return image if image.mode == mode else image.convert(mode)
