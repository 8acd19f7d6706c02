"""Fitted things as plain arrays, so that storing them needs no pickle."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np

from dacli.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Fitted:
    """A dataclass whose fields are arrays, numbers or text.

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
        names = ["kind", *(each.name for each in fields(self))]
        return {f"{prefix}.{name}": np.asarray(getattr(self, name)) for name in names}

    @classmethod
    def unpack(cls, arrays: Mapping[str, Array], prefix: str) -> "Fitted":
        """Rebuild what `pack` gave."""
        kind = cls._kinds[arrays[f"{prefix}.kind"].item()]
        stored = {each.name: arrays[f"{prefix}.{each.name}"] for each in fields(kind)}
        return kind(**{key: value if value.ndim else value.item() for key, value in stored.items()})
