"""Joint distribution adaptation."""

from dataclasses import dataclass

import numpy as np

from dacli.core.params import param
from dacli.core.progress import progress
from dacli.methods.alignment.components import ComponentMethod, Components
from dacli.methods.alignment.mapped import unaligned
from dacli.methods.base import Adapted, Task
from dacli.numerics.discrepancy import joint_factor, marginal_factor


@dataclass(frozen=True, kw_only=True)
class JointDistributionAdaptation(ComponentMethod):
    """Repeat TCA, matching each class's means too, with the labels that the last round predicted.

    Assumption: as for TCA, and the first round's labels are right often enough to locate the
        target's classes.
    Formula: that of TCA with M = classes M_0 + sum_c M_c, divided by its norm, where M_0 is the MMD
        matrix of the domains' means and M_c that of class c.
    Reference: Long, Wang, Ding, Sun and Yu 2013.
    """

    name = "jda"

    rounds: int = param(10, "The most rounds; it stops sooner if no label changes.", ge=1)

    def trained(self, task: Task) -> Adapted:
        components = Components(self, task)
        axes = components.axes(marginal_factor(len(task.source.y), len(task.target)))
        if not axes.size:
            return unaligned(task, self.name)
        labels = np.empty(0, int)
        with progress("Rounds", self.rounds - 1) as advance:
            for _ in range(self.rounds - 1):
                earlier, labels = labels, components.labels(axes)
                if np.array_equal(earlier, labels):
                    break
                axes = components.axes(joint_factor(task.source.y, labels))
                advance()
        return components.adapted(axes)
