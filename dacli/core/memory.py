"""Refuse an allocation that cannot fit, before making it."""

import sys
from contextlib import suppress
from pathlib import Path

from dacli.core.errors import InputError

_ALWAYS_FITS = 64 << 20
_CONTAINER_LIMITS = (
    Path("/sys/fs/cgroup/memory.max"),
    Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
)


def require_memory(size: float, purpose: str, remedy: str) -> None:
    """Raise unless `size` bytes are free."""
    if size > _ALWAYS_FITS and size > (free := free_memory()):
        raise InputError(
            f"{purpose} needs {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free; "
            f"{remedy}"
        )


def free_memory() -> int:
    """Return the bytes left by the machine, by `ulimit -v` and by a container's limit."""
    import psutil

    left = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        process = psutil.Process()
        used, (limit, _) = process.memory_info(), process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            left.append(limit - used.vms)
        for file in _CONTAINER_LIMITS:
            # The container's own count of what is used includes the file cache, which gives way.
            with suppress(OSError, ValueError):
                left.append(int(file.read_text()) - used.rss)
    return max(min(left), 0)
