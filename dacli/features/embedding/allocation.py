"""Keep memory management from taking time that a network could use."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD = -1, -2, -3
_GLIBC_SETTINGS = {_M_TRIM_THRESHOLD: 256 << 20, _M_TOP_PAD: 64 << 20, _M_MMAP_THRESHOLD: 32 << 20}


@contextmanager
def lasting_objects() -> Iterator[None]:
    """Spare the collector from searching what large imports create, again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def reuse_freed_memory() -> None:
    """Stop glibc from returning each layer's output to the system, to be zeroed for the next."""
    if platform.libc_ver()[0] == "glibc":
        for setting, size in _GLIBC_SETTINGS.items():
            ctypes.CDLL(None).mallopt(setting, size)
