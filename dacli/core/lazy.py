"""Names that are imported when they are asked for, since loading all outlasts many a run."""

from collections import UserDict
from collections.abc import Mapping
from importlib import import_module
from typing import Any


class OnDemand(UserDict[str, Any]):
    """Takes entries `module:name`, with the module's path inside `package`."""

    def __init__(self, package: str, entries: Mapping[str, str]) -> None:
        super().__init__(entries)
        self._package = package

    def __getitem__(self, key: str) -> Any:
        if not isinstance(entry := self.data[key], str):
            return entry
        module, _, name = entry.partition(":")
        return getattr(import_module(f"{self._package}.{module}"), name or key)

    def attribute(self, name: str) -> Any:
        """Serves as the package's `__getattr__`. An entry may then leave out `:name`."""
        if name not in self:
            raise AttributeError(f"module {self._package!r} has no attribute {name!r}")
        return self[name]
