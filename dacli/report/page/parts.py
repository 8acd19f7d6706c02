"""What a page is made of. All text in it is plain, and escaped when the page is written."""

import io
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from dacli.core.arrays import Array
from dacli.features.pictures import unit_pictures
from dacli.report.tables import Table

_THUMBNAIL = (160, 160)


@dataclass(frozen=True)
class HeatMap:
    caption: str
    table: Table
    heat: Array
    """From -1 (red) to 1 (blue), for the last columns of each row; NaN leaves a cell white."""


@dataclass(frozen=True)
class Picture:
    png: bytes
    description: str

    @staticmethod
    def drawn(draw: Callable[[Path], None], description: str) -> "Picture":
        """Take a figure from a function that writes it for `--plot`."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "figure.png")
            draw(path)
            with Image.open(path) as image:
                # A palette makes a figure a third of the size.
                return Picture._of(image.convert("RGB").quantize(), description)

    @staticmethod
    def thumbnail(grey: Array, description: str) -> "Picture":
        image = Image.fromarray(np.round(255 * unit_pictures(grey[None])[0]).astype(np.uint8))
        image.thumbnail(_THUMBNAIL)
        return Picture._of(image, description)

    @staticmethod
    def _of(image: Image.Image, description: str) -> "Picture":
        image.save(content := io.BytesIO(), "png")
        return Picture(content.getvalue(), description)


@dataclass(frozen=True)
class Gallery:
    items: Sequence[tuple[Picture, Sequence[str]]]
    """Each picture with the lines of its caption."""


@dataclass(frozen=True)
class Commands:
    lines: Sequence[str]


@dataclass(frozen=True)
class Notes:
    lines: Sequence[str]


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence["Part"]
    folded: bool = False


Part = str | Table | HeatMap | Picture | Gallery | Commands | Notes | Section
