"""Ctrl-C ends a command quietly and soon, whatever it is doing."""

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_GRACE_SECONDS = 1.5
_interrupted = threading.Event()


def raise_if_interrupted() -> None:
    if _interrupted.is_set():
        raise KeyboardInterrupt


@contextmanager
def watched() -> Iterator[None]:
    """Pass Ctrl-C on as `KeyboardInterrupt`, even if the enclosed work has swallowed it.

    Python then ends by the signal itself, which is what stops a shell's loop too.
    """
    # A shell has its background jobs ignore Ctrl-C.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
        threading.Thread(target=_enforce, args=_signal_channel(), daemon=True).start()
    try:
        yield
    finally:
        raise_if_interrupted()


def _interrupt(*_: object) -> None:
    _interrupted.set()
    sys.excepthook = lambda *_: None
    sys.unraisablehook = lambda _: None
    # A second Ctrl-C does not wait for the tidying up.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    raise KeyboardInterrupt


def _signal_channel() -> tuple[socket.socket, socket.socket]:
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.fileno())
    return reader, writer


def _enforce(reader: socket.socket, _writer: socket.socket) -> None:
    """End the process if compiled code or a busy thread keeps it from ending by itself."""
    while signal.SIGINT not in reader.recv(64):
        pass
    time.sleep(_GRACE_SECONDS)
    os._exit(128 + signal.SIGINT)
