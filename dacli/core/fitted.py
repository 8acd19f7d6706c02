"""Fitted things as plain arrays, so that storing them needs no pickle."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from dacli.core.arrays import Array


class UnknownKind(LookupError):
    """Stored arrays name a kind that a later release has added."""


@dataclass(frozen=True, eq=False)
class Fitted:
    """A dataclass whose fields are arrays, numbers, text or other fitted things.

    A subclass gives the `kind` under which it is stored; that and its field names are part of
    the artifact format.
    """

    _kinds: ClassVar[dict[str, type["Fitted"]]] = {}
    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            cls._kinds[cls.kind] = cls

    def pack(self, prefix: str) -> dict[str, Array]:
        """Return the arrays to store, with names that start with `prefix`."""
        arrays: dict[str, Array] = {}
        for name in ("kind", *(each.name for each in fields(self))):
            key, value = f"{prefix}.{name}", getattr(self, name)
            arrays |= value.pack(key) if isinstance(value, Fitted) else {key: np.asarray(value)}
        return arrays

    @classmethod
    def unpack(cls, arrays: Mapping[str, Array], prefix: str) -> "Fitted":
        """Rebuild what `pack` gave."""

        def value(key: str) -> object:
            if key not in arrays:
                return cls.unpack(arrays, key)
            return arrays[key] if arrays[key].ndim else arrays[key].item()

        name = arrays[f"{prefix}.kind"].item()
        if name not in cls._kinds:
            raise UnknownKind(name)
        kind = cls._kinds[name]
        return kind(**{each.name: value(f"{prefix}.{each.name}") for each in fields(kind)})
