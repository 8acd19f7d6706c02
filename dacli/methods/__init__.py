"""Adaptation methods, by the names that `--method` takes."""

from dacli.methods.base import Adapted, Method, Task
from dacli.methods.none import NoAdaptation
from dacli.methods.transport.ot import OptimalTransport

__all__ = ["METHODS", "Adapted", "Method", "Task"]

_ALL: tuple[type[Method], ...] = (
    NoAdaptation,
    OptimalTransport,
)
METHODS = {method.name: method for method in _ALL}
