"""What a sample set has to provide."""

from collections.abc import Callable
from dataclasses import dataclass

Counts = dict[str, dict[str, int]]
"""The number of samples by domain, then by class."""


@dataclass(frozen=True, kw_only=True)
class Request:
    """The user's choices, which fix every byte of a set."""

    seed: int
    size: int
    """The number of samples in each domain."""
    sources: int
    """The number of source domains."""


@dataclass(frozen=True, kw_only=True)
class SampleSet:
    """How to render one set."""

    default_size: int
    least_size: int
    most_sources: int = 1
    revision: int
    """Goes up whenever a seed comes to give other files, so that older folders are replaced."""
    count: Callable[[Request], Counts]
    render: Callable[[Request], dict[str, bytes]]
    """Gives each file's content, by its path inside the set's folder."""
