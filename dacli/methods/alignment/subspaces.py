"""Methods that start from each domain's own principal subspace."""

from abc import abstractmethod
from dataclasses import dataclass

from dacli.core.params import param
from dacli.features.normalize import Project
from dacli.methods.alignment.mapped import classified, mapped, unaligned
from dacli.methods.base import Adapted, Method, Task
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


def axis_count(default: int) -> int:
    """Declare the parameter `dim`."""
    return param(default, "Principal axes per domain; at most the rank of either.", ge=1)


@dataclass(frozen=True, kw_only=True)
class SubspaceMethod(Method):
    """Project each domain, by what the two subspaces suggest, and classify there."""

    dim: int

    @abstractmethod
    def projections(self, spaces: Subspaces) -> tuple[Project, Project]:
        """Return the source's and the target's."""

    def adapt(self, task: Task) -> Adapted:
        spaces = Subspaces.of(task, self.dim)
        if not spaces.dim:
            return unaligned(task, self.name)
        for_source, for_target = self.projections(spaces)
        sides = (task.source.rows, [for_source]), (task.target, [for_target])
        values = sum(len(rows) * rows.width for rows, _ in sides)
        source, target = side_by_side(lambda side: mapped(*side), sides, values)
        return classified(task, source, target, [for_target], {"dim": spaces.dim})
