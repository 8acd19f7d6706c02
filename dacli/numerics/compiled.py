"""Compile the few loops that numpy cannot express, importing numba only then."""

from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def compiled(loop: Callable[..., Any]) -> Callable[..., Any]:
    """Return `loop` compiled; numba keeps it beside the source, else in the user's cache."""
    import numba

    try:
        return numba.njit(loop, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # No folder can be written to.
        return numba.njit(loop, nogil=True, error_model="numpy")
