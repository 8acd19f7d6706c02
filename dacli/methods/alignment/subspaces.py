"""Each domain's own principal subspace."""

from dataclasses import dataclass

from dacli.features.normalize import Project
from dacli.methods.base import Task
from dacli.numerics.principal import quick_principal_axes
from dacli.numerics.products import side_by_side


@dataclass(frozen=True)
class Subspaces:
    """Both have `dim` axes: as many as were asked for, or the lower of the domains' ranks."""

    source: Project
    target: Project
    dim: int

    @staticmethod
    def of(task: Task, dim: int) -> "Subspaces":
        domains = task.source.rows.dense(), task.target.dense()
        values = sum(x.size for x in domains)
        found = side_by_side(lambda x: quick_principal_axes(x, dim), domains, values)
        dim = min(axes.shape[1] for _, axes in found)
        source, target = (Project(center, axes[:, :dim]) for center, axes in found)
        return Subspaces(source, target, dim)
