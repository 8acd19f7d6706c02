"""Refuse an allocation that cannot fit, before making it."""

from dacli.core.errors import InputError

_ALWAYS_FITS = 64 << 20


def require_memory(size: float, purpose: str, remedy: str) -> None:
    """Raise unless `size` bytes are free."""
    if size <= _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if size > free:
        raise InputError(
            f"{purpose} needs {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB is free; "
            f"{remedy}"
        )
