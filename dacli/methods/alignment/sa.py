"""Subspace alignment."""

from dataclasses import dataclass

from dacli.core.params import param
from dacli.features.normalize import Project
from dacli.methods.alignment.mapped import classified, mapped, unaligned
from dacli.methods.alignment.subspaces import Subspaces
from dacli.methods.base import Adapted, Method, Task
from dacli.numerics.products import side_by_side


@dataclass(frozen=True, kw_only=True)
class SubspaceAlignment(Method):
    """Express the source's principal components in those of the target.

    Assumption: the classes differ along each domain's leading principal axes, the two sets of axes
        span nearly the same space, and the class shares stay the same.
    Formula: source x -> (x - m_S) P_S P_S' P_T, and target x -> (x - m_T) P_T, where P holds a
        domain's first `dim` principal axes.
    Reference: Fernando, Habrard, Sebban and Tuytelaars 2013.
    """

    name = "sa"

    dim: int = param(50, "Principal axes per domain; at most the rank of either.", ge=1)

    def adapt(self, task: Task) -> Adapted:
        spaces = Subspaces.of(task, self.dim)
        if not spaces.dim:
            return unaligned(task, self.name)
        own = spaces.source.axes
        turned = Project(spaces.source.center, own @ (own.T @ spaces.target.axes))
        sides = (task.source.rows, [turned]), (task.target, [spaces.target])
        values = sum(len(rows) * rows.width for rows, _ in sides)
        source, target = side_by_side(lambda side: mapped(*side), sides, values)
        return classified(task, source, target, [spaces.target], {"dim": spaces.dim})
