"""A page as one HTML file that loads nothing and runs nothing."""

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2
import numpy as np
from markupsafe import Markup

from dacli.core.errors import InputError
from dacli.core.version import __version__
from dacli.report.page.parts import Part
from dacli.report.tables import printable
from dacli.store.files import write_text

_SIGNATURE = '<!doctype html>\n<html lang="en" data-written-by="dacli">'
_BLUE, _RED = np.array([96, 160, 220]), np.array([232, 112, 104])


def require_replaceable(path: Path) -> None:
    """Refuse a default place at which the user keeps a file of their own."""
    if path.exists() and not path.read_bytes().startswith(_SIGNATURE.encode()):
        raise InputError(f"{path} was not written by dacli; name the page with --output FILE")


def write_page(path: Path, title: str, parts: Sequence[Part]) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda part: type(part).__name__, "url": _url, "ink": _ink}
    page = environment.get_template("page.html").render(
        signature=Markup(_SIGNATURE),
        title=title,
        parts=parts,
        version=__version__,
    )
    write_text(path, [page], ".html")


def _url(png: bytes) -> Markup:
    return Markup("data:image/png;base64," + base64.b64encode(png).decode())


def _ink(heat: float) -> str:
    """Return the style of a cell of a heat map."""
    if not abs(heat) > 0:
        return ""
    colour = 255 + min(abs(heat), 1) * ((_BLUE if heat > 0 else _RED) - 255)
    return f"background:#{bytes(colour.astype(np.uint8)).hex()}"
