"""Domains as they were read from users' files, before any has a role."""

from dataclasses import dataclass

from dacli.core.arrays import Array
from dacli.core.recipe import Recipe, feature_names


@dataclass(frozen=True)
class Domain:
    """The samples of one setting, in the order of the input."""

    name: str
    samples: Array
    """Pictures (n, height, width) as grey levels on any scale, uint8 or float32; or a table
    (n, columns), float32 or float64, with NaN for a missing value."""
    ids: Array
    """(n,) text: a path inside the domain's folder, the id column, or the row number from 1."""
    labels: Array
    """(n,) text, UNLABELLED where there is none."""
    notes: tuple[str, ...] = ()
    """For the summary: what was left out, retyped or assumed, and why."""


@dataclass(frozen=True)
class Dataset:
    """Domains whose samples all have one shape and, in tables, the same columns in one order."""

    domains: tuple[Domain, ...]
    recipe: Recipe
    sources: tuple[str, ...] = ()
    """The sources that a `dataset.yaml` names."""
    target: str | None = None
    """The target that a `dataset.yaml` names."""
    notes: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """The name of each column of a table; empty for pictures and bare matrices."""
        return tuple(feature_names(self.recipe))
