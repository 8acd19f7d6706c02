"""Failures whose message is meant for the user: one line, with the cause and what to do."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches


class DacliError(Exception):
    """Work that could not be done although the call was right (exit status 1)."""


class InputError(DacliError, ValueError):
    """A wrong call or bad input (exit status 2)."""


class SolverError(DacliError, RuntimeError):
    """A solver missed its tolerance."""


class Note(UserWarning):
    """Something the user should know about a result; a run keeps the notes raised in it."""


def add_note(message: str) -> None:
    """Raise a `Note`; the work goes on."""
    warnings.warn(message, Note, stacklevel=2)


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """Return the error for a name that is none of `known`, pointing to the nearest one."""
    choices = list(known)
    if not choices:
        return InputError(f"unknown {kind} {name!r}: there is none to choose from")
    nearest = get_close_matches(name, choices, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    return InputError(f"unknown {kind} {name!r}{hint}; choose from {listing(choices, most=30)}")


def listing(names: Iterable[object], most: int = 8) -> str:
    """Join names for a message, cutting a long list short."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest
