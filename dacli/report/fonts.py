"""Letters that Matplotlib's own font lacks: from an installed font, or else spelled as codes."""

import logging
from contextlib import suppress
from functools import cache

from matplotlib import font_manager, rcParams
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

# Matplotlib would warn of each font that is looked through and has no normal weight.
logging.getLogger(font_manager.__name__).setLevel(logging.ERROR)

_borrowed: list[str] = []
"""The families that have lent a letter so far."""


def drawable(text: str) -> str:
    """Write each letter that no font has as its code, such as `\\u732b`, and not as a box."""
    return "".join(
        char if char.isascii() or _has_font(char) else char.encode("unicode_escape").decode()
        for char in text
    )


def choose_fonts(figure: Figure) -> None:
    """Make all text of a finished figure legible."""
    texts = figure.findobj(Text)
    for text in texts:
        text.set_text(drawable(text.get_text()))
    for text in texts if _borrowed else ():
        text.set_fontfamily([*text.get_fontfamily(), *_borrowed])


@cache
def _has_font(char: str) -> bool:
    # Matplotlib's "Last Resort" font has every letter, as a box.
    regular = (font for font in font_manager.fontManager.ttflist if font.style == "normal")
    names = {font.name for font in regular if not font.name.startswith("Last Resort")}
    own = rcParams["font.family"]
    for family in (*own, *_borrowed, *sorted(names, key=lambda name: ("Sans" not in name, name))):
        if ord(char) in _letters(family):
            if family not in (*own, *_borrowed):
                _borrowed.append(family)
            return True
    return False


@cache
def _letters(family: str) -> frozenset[int]:
    # Matplotlib's list of fonts outlives their files.
    with suppress(OSError, RuntimeError, ValueError):
        wanted = font_manager.FontProperties(family=[family])
        path = font_manager.findfont(wanted, fallback_to_default=False, rebuild_if_missing=False)
        return frozenset(FT2Font(path).get_charmap())
    return frozenset()
