"""Everything that is printed: results to standard output, all else to standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from dacli.core.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

    from dacli.report.result import Result

_QUIET_SECONDS = 0.3


def show(result: "Result", form: str) -> None:
    write(result.render(form))


def write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def tell(message: str) -> None:
    from dacli.report.tables import printable

    sys.stderr.write(printable(message) + "\n")


def tell_result(result: "Result") -> None:
    for line in result.render("table").splitlines():
        tell(line)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"Note: {note}")


class Bars:
    """Progress bars on a terminal, for work that lasts longer than a moment."""

    def __init__(self) -> None:
        self._busy = False

    @contextmanager
    def __call__(self, title: str, steps: int | None) -> Iterator[Advance]:
        import threading

        if self._busy:
            yield lambda: None
            return
        done, started, finished = 0, time.monotonic(), threading.Event()

        def advance() -> None:
            nonlocal done
            done += 1

        def draw() -> None:
            if finished.wait(_QUIET_SECONDS):
                return
            with _progress() as bar:
                # A killed command could not bring the cursor back.
                bar.console.show_cursor()
                task = bar.add_task(title, total=steps)
                bar.tasks[0].start_time = started
                while not finished.is_set():
                    bar.update(task, completed=done, refresh=True)
                    finished.wait(0.1)

        self._busy = True
        painter = threading.Thread(target=draw, daemon=True)
        painter.start()
        try:
            yield advance
        finally:
            finished.set()
            painter.join()
            self._busy = False


def _progress() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
