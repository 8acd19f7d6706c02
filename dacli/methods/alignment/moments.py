"""Methods that give the source the mean and the covariance of the target."""

from abc import abstractmethod
from dataclasses import dataclass, replace

from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.methods.alignment.mapped import unaligned
from dacli.methods.base import Adapted, Method, Task
from dacli.numerics.covariance import matched_rows


@dataclass(frozen=True, kw_only=True)
class MomentMatching(Method):
    """The source moves and the target stays, so the classifier takes target rows as they are."""

    reg: float | None = param(
        None,
        "Ridge on both covariances, as a share of their mean variance; `auto` is the number of "
        "features per sample of the smaller domain.",
        ge=0,
    )

    @abstractmethod
    def match(self, source: Array, target: Array) -> Array:
        """Return a matrix A with A' source A = target, for two covariances."""

    def adapt(self, task: Task) -> Adapted:
        source, target = task.source.rows, task.target
        if not (_varies(source) and _varies(target)):
            return unaligned(task, self.name)
        noise = float(f"{source.width / min(len(source), len(target)):.3g}")
        reg = noise if self.reg is None else self.reg
        moved = Rows.of(matched_rows(source, target, self.match, reg))
        model = task.classifier.fit(replace(task.source, rows=moved), task.seed)
        return Adapted(
            model.probabilities(target), model, chosen={"reg": reg}, aligned=(moved, target)
        )


def _varies(rows: Rows) -> bool:
    first = rows[:1]
    return any((rows[row : row + 1] != first).any() for row in range(len(rows) - 1, 0, -1))
