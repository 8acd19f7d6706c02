"""The geodesic flow kernel."""

from dataclasses import dataclass

from dacli.core.params import param
from dacli.features.normalize import Project
from dacli.methods.alignment.mapped import classified, mapped, unaligned
from dacli.methods.alignment.subspaces import Subspaces
from dacli.methods.base import Adapted, Method, Task
from dacli.numerics.geodesic import flow_axes


@dataclass(frozen=True, kw_only=True)
class GeodesicFlowKernel(Method):
    """Compare samples in all the subspaces on the way from the source's to the target's.

    Assumption: the classes differ along the leading principal axes that the domains have in
        common. It does not move one domain's mean to the other's.
    Formula: x -> x G^(1/2), where G is the integral of P(t) P(t)' over the shortest path from the
        source's principal subspace P(0) to the target's P(1).
    Reference: Gong, Shi, Sha and Grauman 2012.
    """

    name = "gfk"

    dim: int = param(20, "Principal axes per domain; at most the rank of either.", ge=1)

    def adapt(self, task: Task) -> Adapted:
        spaces = Subspaces.of(task, self.dim)
        if not spaces.dim:
            return unaligned(task, self.name)
        steps = [Project(spaces.source.center, flow_axes(spaces.source.axes, spaces.target.axes))]
        source, target = mapped(task.source.rows, steps), mapped(task.target, steps)
        return classified(task, source, target, steps, {"dim": spaces.dim})
