"""One picture as resized grey levels."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.memory import require_memory

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_MOST_PIXELS = 175_000_000
_TOO_LARGE = "over 175 megapixels"
_BYTES_PER_PIXEL = 10
_LUMA = np.array([0.299, 0.587, 0.114], dtype=np.float32)


class UnreadableError(Exception):
    """Holds the cause in a few words."""


def read_grey(path: Path, size: tuple[int, int]) -> Array:
    """Return the first frame, (height, width): uint8, or float32 if it has more than 8 bits."""
    try:
        if not path.is_file() or path.stat().st_size == 0:
            raise UnreadableError("empty" if path.is_file() else "a broken link or no file")
        # Given a name, Pillow maps an uncompressed TIFF into memory and scrambles a rotated one.
        with path.open("rb") as file, Image.open(file, formats=_FORMATS) as image:
            pixels = image.width * image.height
            if pixels > _MOST_PIXELS:
                raise UnreadableError(_TOO_LARGE)
            require_memory(_BYTES_PER_PIXEL * pixels, f"decoding {path}", "make it smaller")
            # No `draft` for JPEG: it is faster, but moves grey levels by up to 8 in 255.
            ImageOps.exif_transpose(image, in_place=True)
            return _resized(_grey(image), size)
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadableError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnreadableError("not JPEG, PNG, BMP, TIFF, WebP or GIF") from error
    except Exception as error:
        # Pillow's decoders raise errors of many types on damaged files.
        raise UnreadableError(getattr(error, "strerror", None) or str(error)) from error


def array_grey(pixels: Array, size: tuple[int, int]) -> Array:
    """Return the same for an array of shape (height, width) or (height, width, 3)."""
    if pixels.dtype == np.uint8:
        return _resized(Image.fromarray(pixels).convert("L"), size)
    levels = pixels.astype(np.float32)
    return _resized(Image.fromarray(levels @ _LUMA if levels.ndim == 3 else levels), size)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.array(image, dtype=np.float32)
        if not np.isfinite(levels).all():
            raise UnreadableError("holds NaN or infinity")
        if "transparency" in image.info:
            levels[levels == image.info["transparency"]] = np.iinfo(np.uint16).max
        return Image.fromarray(levels)
    if image.has_transparency_data:
        coloured = image if image.mode == "RGBA" else image.convert("RGBA")
        paper = Image.new("L", image.size, 255)
        paper.paste(coloured.convert("L"), mask=coloured)
        return paper
    if image.mode == "LAB":
        return image.getchannel("L")
    return image if image.mode == "L" else image.convert("L")


def _resized(image: Image.Image, size: tuple[int, int]) -> Array:
    return np.asarray(image.resize(size, Image.Resampling.BILINEAR))
