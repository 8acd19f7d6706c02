"""Find out whether a computation uses randomness, by first giving it no seed at all.

If it ends all the same, its result is that of every seed. No method has to declare anything.
"""

from collections.abc import Callable
from typing import NoReturn, TypeVar, cast

from dacli.core.errors import DacliError

Result = TypeVar("Result")


class _SeedNeeded(BaseException):
    """No `Exception`, so that no handler on the way can take it for a failure and go on."""


class _NoSeed:
    """It holds no number, so nothing can depend on one unnoticed."""

    def _refuse(self, *_: object) -> NoReturn:
        raise _SeedNeeded

    __index__ = __bool__ = __eq__ = __hash__ = __repr__ = _refuse


def without_seed(work: Callable[[int], Result]) -> Result | None:
    """Return `work(any seed)`, or None if it needs a real one."""
    try:
        return work(cast(int, _NoSeed()))
    except (DacliError, MemoryError):
        raise
    # Libraries reject the stand-in in many ways. Any other fault shows again with a real seed.
    except (_SeedNeeded, Exception):
        return None
