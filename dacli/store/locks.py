"""Locks between the commands that share a work directory.

They are SQLite's locks on an empty database. Those exist on every system, end with their process
however it dies, tell readers from writers, and load many times faster than a locking library.
"""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from dacli.core.errors import DacliError
from dacli.store.files import partial_beside

LOCK_FILE = ".dacli.lock"
_RETRY_SECONDS = 0.02


def using(folder: Path, make: bool = False) -> AbstractContextManager[None]:
    """Keep `clean` from deleting anything. Any number of commands can do so at once.

    A directory that is yet to be made needs no lock, unless the command is about to `make` it.
    """
    if make:
        _make(folder)
    if not (folder / LOCK_FILE).exists():
        return nullcontext()
    return _held(folder, "BEGIN; SELECT * FROM sqlite_master")


def writing(folder: Path) -> AbstractContextManager[None]:
    """Be the only command that writes; others go on reading."""
    _make(folder)
    return _held(folder, "BEGIN IMMEDIATE")


def alone(folder: Path, on_wait: Callable[[], None]) -> AbstractContextManager[None]:
    """Be the only command at all; `on_wait` is called once if others have to finish first."""
    _make(folder)
    return _held(folder, "BEGIN EXCLUSIVE", on_wait)


def _make(folder: Path) -> None:
    if not folder.exists():
        # The folder appears together with the lock file, which tells it from the user's own.
        hidden = partial_beside(folder)
        # Another command may be quicker; any other failure comes again below, under the real name.
        with suppress(OSError):
            hidden.mkdir(parents=True)
            (hidden / LOCK_FILE).touch()
            hidden.rename(folder)
        shutil.rmtree(hidden, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    # Closing a file ends all of this process's locks on it, so one that exists is not opened.
    if not (folder / LOCK_FILE).exists():
        (folder / LOCK_FILE).touch()


@contextmanager
def _held(folder: Path, begin: str, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    while (connection := _attempt(folder / LOCK_FILE, begin)) is None:
        if on_wait:
            on_wait()
            on_wait = None
        # SQLite's own waiting would not notice Ctrl-C.
        time.sleep(_RETRY_SECONDS)
    with closing(connection):
        yield


def _attempt(path: Path, begin: str) -> sqlite3.Connection | None:
    connection = None
    try:
        connection = sqlite3.connect(path.absolute(), timeout=0, isolation_level=None)
        connection.executescript(f"PRAGMA journal_mode = OFF; {begin}")
    except sqlite3.Error as error:
        if connection:
            connection.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return None
        raise DacliError(f"cannot lock {path} ({error}); delete it, or use another -w") from error
    return connection
