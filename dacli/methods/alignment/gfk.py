"""The geodesic flow kernel."""

from dataclasses import dataclass

from dacli.features.normalize import Project
from dacli.methods.alignment.subspaces import SubspaceMethod, Subspaces, axis_count
from dacli.numerics.geodesic import flow_axes


@dataclass(frozen=True, kw_only=True)
class GeodesicFlowKernel(SubspaceMethod):
    """Compare samples in all the subspaces on the way from the source's to the target's.

    Assumption: the classes differ along the leading principal axes that the domains have in
        common. It does not move one domain's mean to the other's.
    Formula: x -> x G^(1/2), where G is the integral of P(t) P(t)' over the shortest path from the
        source's principal subspace P(0) to the target's P(1).
    Reference: Gong, Shi, Sha and Grauman 2012.
    """

    name = "gfk"

    dim: int = axis_count(20)

    def projections(self, spaces: Subspaces) -> tuple[Project, Project]:
        flow = Project(spaces.source.center, flow_axes(spaces.source.axes, spaces.target.axes))
        return flow, flow
