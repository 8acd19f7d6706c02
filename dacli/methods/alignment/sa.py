"""Subspace alignment."""

from dataclasses import dataclass

from dacli.features.normalize import Project
from dacli.methods.alignment.subspaces import SubspaceMethod, Subspaces, axis_count


@dataclass(frozen=True, kw_only=True)
class SubspaceAlignment(SubspaceMethod):
    """Express the source's principal components in those of the target.

    Assumption: the classes differ along each domain's leading principal axes, the two sets of axes
        span nearly the same space, and the class shares stay the same.
    Formula: source x -> (x - m_S) P_S P_S' P_T, and target x -> (x - m_T) P_T, where P holds a
        domain's first `dim` principal axes.
    Reference: Fernando, Habrard, Sebban and Tuytelaars 2013.
    """

    name = "sa"

    dim: int = axis_count(50)

    def projections(self, spaces: Subspaces) -> tuple[Project, Project]:
        own = spaces.source.axes
        return Project(spaces.source.center, own @ (own.T @ spaces.target.axes)), spaces.target
