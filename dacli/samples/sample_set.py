"""What a sample set has to provide."""

from collections.abc import Callable
from dataclasses import dataclass

Counts = dict[str, dict[str, int]]
"""The number of samples by domain, then by class."""


@dataclass(frozen=True, kw_only=True)
class SampleSet:
    """How to render one set. A size is the number of samples in each domain."""

    summary: str
    default_size: int
    least_size: int
    revision: int
    """Goes up whenever a seed comes to give other files, so that older folders are replaced."""
    count: Callable[[int], Counts]
    render: Callable[[int, int], dict[str, bytes]]
    """From seed and size to each file's content, by its path inside the set's folder."""
