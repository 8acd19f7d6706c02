"""Domain adaptation experiments from the command line."""

from importlib import import_module
from typing import TYPE_CHECKING

from dacli.core.version import __version__

if TYPE_CHECKING:
    from dacli.core.errors import InputError, SolverError
    from dacli.numerics.transport import Coupling, couple

__all__ = ["Coupling", "InputError", "SolverError", "__version__", "couple"]

_HOMES = {
    "Coupling": "dacli.numerics.transport",
    "couple": "dacli.numerics.transport",
    "InputError": "dacli.core.errors",
    "SolverError": "dacli.core.errors",
}


def __getattr__(name: str) -> object:
    # On demand, since every command imports this package and `--help` should not wait for NumPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'dacli' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
