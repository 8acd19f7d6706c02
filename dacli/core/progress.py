"""Long work reports its progress here; the command line decides whether to draw it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("display", default=None)


def progress(title: str | None, steps: int | None = None) -> AbstractContextManager[Advance]:
    """Open a piece of work and give the function to call after each of its steps.

    `steps` is None where their number is not known; work without a title is not shown.
    """
    display = _display.get()
    if display is None or title is None:
        return nullcontext(lambda: None)
    return display(title, steps)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the progress of the enclosed work to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)
