"""Transfer component analysis."""

from dataclasses import dataclass

from dacli.methods.alignment.components import ComponentMethod, Components
from dacli.methods.alignment.mapped import unaligned
from dacli.methods.base import Adapted, Task
from dacli.numerics.discrepancy import marginal_factor


@dataclass(frozen=True, kw_only=True)
class TransferComponents(ComponentMethod):
    """Keep the directions in which the samples spread widely and the domains' means agree.

    Assumption: the shift lies in other directions than the differences between the classes, and
        the class shares stay the same.
    Formula: x -> k(x) A, where A holds the `dim` leading solutions of K H K a = v (K M K + reg I) a
        at unit length. K is the kernel matrix or the features, H centres, and M is the MMD matrix
        of the domains' means, divided by its norm.
    Reference: Pan, Tsang, Kwok and Yang 2011, with the scaling of Long et al. 2013.
    """

    name = "tca"

    def trained(self, task: Task) -> Adapted:
        components = Components(self, task)
        axes = components.axes(marginal_factor(len(task.source.y), len(task.target)))
        return components.adapted(axes) if axes.size else unaligned(task, self.name)
