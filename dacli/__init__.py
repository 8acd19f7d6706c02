"""Domain adaptation experiments from the command line and from Python."""

from typing import TYPE_CHECKING

from dacli.core.lazy import OnDemand
from dacli.core.version import __version__

if TYPE_CHECKING:
    from dacli.core.errors import InputError, Note, SolverError
    from dacli.estimator import Adapter
    from dacli.numerics.transport import Coupling, couple

__all__ = ["Adapter", "Coupling", "InputError", "Note", "SolverError", "__version__", "couple"]

_HOMES = {
    "Adapter": "estimator",
    "Coupling": "numerics.transport",
    "couple": "numerics.transport",
    "InputError": "core.errors",
    "Note": "core.errors",
    "SolverError": "core.errors",
}
# Every command imports this package, and `--help` should not wait for NumPy.
__getattr__ = OnDemand(__name__, _HOMES).attribute
