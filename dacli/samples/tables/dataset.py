"""Turn a way to draw labelled points into a set of source.csv and target.csv."""

from collections.abc import Callable
from functools import partial
from typing import Literal, get_args

import numpy as np

from dacli.core.arrays import Array
from dacli.core.memory import require_memory
from dacli.samples.sample_set import Counts, Request, SampleSet

Role = Literal["source", "target"]
Draw = Callable[[np.random.Generator, Role, int], tuple[Array, Array]]
"""From a generator, a domain and a size to points of shape (size, 2) and their labels."""

# A row as Python objects and as text, which weigh far more than its line in the file.
_MOST_BYTES_PER_ROW = 500


def table_set(draw: Draw, *, default_size: int, revision: int) -> SampleSet:
    """Return the set whose two domains come from `draw`."""
    return SampleSet(
        default_size=default_size,
        least_size=20,
        revision=revision,
        count=partial(_count, draw),
        render=partial(_render, draw),
    )


def _domains(draw: Draw, request: Request) -> dict[str, tuple[Array, Array]]:
    require_memory(
        request.size * _MOST_BYTES_PER_ROW,
        f"drawing {request.size:,} rows per domain",
        "lower --size",
    )
    roles = get_args(Role)
    domains = {}
    for role, rng in zip(roles, np.random.default_rng(request.seed).spawn(len(roles)), strict=True):
        points, labels = draw(rng, role, request.size)
        # So that a row's place says nothing about its label.
        order = rng.permutation(request.size)
        domains[role] = points[order], labels[order]
    return domains


def _count(draw: Draw, request: Request) -> Counts:
    return {
        role: {str(label): int(np.sum(labels == label)) for label in np.unique(labels)}
        for role, (_, labels) in _domains(draw, request).items()
    }


def _render(draw: Draw, request: Request) -> dict[str, bytes]:
    return {f"{role}.csv": _csv(*domain) for role, domain in _domains(draw, request).items()}


def _csv(points: Array, labels: Array) -> bytes:
    rows = zip(points.tolist(), labels.tolist(), strict=True)
    lines = (f"{x1:.5f},{x2:.5f},{label}\n" for (x1, x2), label in rows)
    return ("x1,x2,label\n" + "".join(lines)).encode()
