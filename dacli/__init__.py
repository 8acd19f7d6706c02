"""Domain adaptation experiments from the command line and from Python."""

from importlib import import_module
from typing import TYPE_CHECKING

from dacli.core.version import __version__

if TYPE_CHECKING:
    from dacli.core.errors import InputError, Note, SolverError
    from dacli.estimator import Adapter
    from dacli.numerics.transport import Coupling, couple

__all__ = ["Adapter", "Coupling", "InputError", "Note", "SolverError", "__version__", "couple"]

_HOMES = {
    "Adapter": "dacli.estimator",
    "Coupling": "dacli.numerics.transport",
    "couple": "dacli.numerics.transport",
    "InputError": "dacli.core.errors",
    "Note": "dacli.core.errors",
    "SolverError": "dacli.core.errors",
}


def __getattr__(name: str) -> object:
    # On demand, since every command imports this package and `--help` should not wait for NumPy.
    if name not in _HOMES:
        raise AttributeError(f"module 'dacli' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
