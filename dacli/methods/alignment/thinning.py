"""Working with a part of a large task, and saying so."""

from dataclasses import replace

import numpy as np

from dacli.core.errors import add_note
from dacli.methods.base import Task
from dacli.numerics.kernels import evenly_spaced

_LEAST_PER_CLASS = 10


def thinned(task: Task, samples: int) -> Task:
    """Return the task with about that many samples of each larger domain, or else itself."""
    most = max(len(task.source.y), len(task.target))
    if most <= samples:
        return task
    add_note(
        f"trained on about {samples:,} samples of each larger domain; -p samples={most} takes all"
    )
    source = task.source.take(task.source.thinned(samples, _LEAST_PER_CLASS))
    target = task.target.take(evenly_spaced(np.arange(len(task.target)), samples))
    return replace(task, sources=(source,), target=target)


def landmarks_note(landmarks: int, count: int) -> str:
    """Return what to say of a kernel of `count` samples; nothing if all are landmarks."""
    if landmarks >= count:
        return ""
    return (
        f"the kernel is approximated through {landmarks:,} of the {count:,} samples; "
        f"-p landmarks={count} makes it exact"
    )
