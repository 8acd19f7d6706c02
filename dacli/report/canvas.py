"""What all figures share. Their text is drawn as it is, never as mathematics."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from dacli.core.errors import InputError, listing
from dacli.report.fonts import choose_fonts, drawable
from dacli.report.tables import printable
from dacli.store.files import output_file

_FORMATS = ("png", "pdf", "svg", "jpg", "jpeg")


def figure_format(path: Path) -> str:
    form = path.suffix.lower().lstrip(".")
    if form not in _FORMATS:
        raise InputError(f"--plot {path}: end the name in one of {listing(_FORMATS)}")
    return form


@contextmanager
def plain_text() -> Iterator[None]:
    """Draw users' text as it is. A figure made here needs `choose_fonts` before it is saved."""
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


@contextmanager
def canvas(path: Path, width: float, height: float) -> Iterator[Figure]:
    """Give a figure of this size in inches, and save it once it is drawn."""
    form = figure_format(path)
    with plain_text():
        figure = Figure((width, height), dpi=min(130, 8000 / height), layout="constrained")
        yield figure
        choose_fonts(figure)
        with output_file(path) as file:
            figure.savefig(file, format=form)


def short(label: str) -> str:
    """Cut a user's text to what fits beside an axis."""
    text = drawable(printable(label))
    return text if len(text) <= 24 else text[:23] + "…"
