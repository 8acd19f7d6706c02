"""Each domain's own principal subspace."""

from dataclasses import dataclass

from dacli.features.normalize import Project
from dacli.methods.base import Task
from dacli.numerics.principal import principal_axes


@dataclass(frozen=True)
class Subspaces:
    """Both have `dim` axes: as many as were asked for, or the lower of the domains' ranks."""

    source: Project
    target: Project
    dim: int

    @staticmethod
    def of(task: Task, dim: int) -> "Subspaces":
        found = [principal_axes(rows.dense(), dim) for rows in (task.source.rows, task.target)]
        dim = min(axes.shape[1] for _, axes in found)
        source, target = (Project(center, axes[:, :dim]) for center, axes in found)
        return Subspaces(source, target, dim)
