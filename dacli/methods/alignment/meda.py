"""Manifold embedded distribution alignment."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dacli.classifiers.linear import LinearModel
from dacli.core.arrays import Array
from dacli.core.params import param
from dacli.core.rows import Rows
from dacli.features.normalize import Project, Step, UnitLength
from dacli.methods.alignment.kernel import KernelMethod
from dacli.methods.alignment.mapped import behind, mapped
from dacli.methods.alignment.subspaces import Subspaces
from dacli.methods.base import Adapted, Task
from dacli.numerics.discrepancy import a_distance, joint_factor
from dacli.numerics.geodesic import flow_axes
from dacli.numerics.graph import normalised_adjacency, other_neighbours
from dacli.numerics.kernels import gaussian
from dacli.numerics.manifold_ridge import ManifoldRidge
from dacli.numerics.neighbours import nearest
from dacli.numerics.principal import principal_axes
from dacli.numerics.softmax import fit_temperature, softmax


@dataclass(frozen=True, kw_only=True)
class ManifoldEmbeddedAlignment(KernelMethod):
    """Fit a kernel classifier whose scores agree between the domains and between neighbours.

    Assumption: neighbours share a label, the class shares stay about the same, and the nearest
        source sample is right often enough to locate the target's classes.
    Formula: on the features of GFK, minimise |Y - f|^2 over the source + reg |f|_K^2
        + alignment f' M f + smoothness f' L f. L is the Laplacian of the neighbour graph, and
        M = (1 - balance) classes M_0 + balance sum_c M_c as in JDA, from the last round's labels.
    Reference: Wang, Feng, Chen, Yu, Huang and Yu 2018, whose eta, lambda, rho, p and mu are `reg`,
        `alignment`, `smoothness`, `neighbours` and `balance`. Neighbours are weighted by the kernel
        here, not by their cosine.
    """

    name = "meda"
    uses_classifier = False

    dim: int = param(20, "Principal axes per domain; at most the rank of either.", ge=1)
    reg: float = param(0.1, "Ridge on the classifier.", gt=0)
    alignment: float = param(10.0, "Weight of the gap between the domains' mean scores.", ge=0)
    smoothness: float = param(1.0, "Weight of the gaps between neighbours' scores.", ge=0)
    neighbours: int = param(10, "How many each sample is linked to.", ge=1)
    balance: float | None = param(
        None,
        "The classes' share of the alignment; `auto` follows, each round, how well a line tells "
        "the domains apart within the classes and overall.",
        ge=0,
        le=1,
    )
    rounds: int = param(10, "The most rounds; it stops sooner if no label changes.", ge=1)

    def trained(self, task: Task) -> Adapted:
        source, count = task.source, len(task.source.y)
        rows, lengths = Rows.stack([source.rows, task.target]), self.chosen_lengths(task.target)
        dim, flow = self._flow(task, rows)
        steps: list[Step] = [flow, UnitLength(2)] if lengths == "unit" else [flow]
        features = mapped(rows, steps)
        x, columns = features.dense(), self.gaussian_columns(features, task.seed)
        kernel = mapped(features, [columns]).dense()
        ridge = self.reg * mapped(Rows.of(columns.landmarks), [columns]).dense()
        smoothing = self.smoothness * self._laplacian(x, columns.deviation)
        regression = ManifoldRidge(kernel, source.one_hot(), smoothing, ridge)

        labels = source.y[nearest(x[:count], Rows.of(x[count:]), 1)[:, 0]]
        for _ in range(self.rounds):
            balance = self._balance(x[:count], source.y, x[count:], labels)
            penalty = np.sqrt(self.alignment) * joint_factor(source.y, labels, balance)
            coefficients = regression.coefficients(penalty)
            scores = kernel @ coefficients
            earlier, labels = labels, scores[count:].argmax(axis=1)
            if np.array_equal(earlier, labels):
                break

        temperature = fit_temperature(scores[:count], source.y)
        head = LinearModel(
            np.zeros(len(coefficients)), coefficients / temperature, np.zeros(len(source.classes))
        )
        return Adapted(
            softmax(scores[count:] / temperature),
            behind([*steps, columns], head),
            details={"last_balance": balance},
            chosen={"dim": dim or self.dim, "lengths": lengths},
            aligned=(Rows.of(scores[:count]), Rows.of(scores[count:])),
        )

    def _flow(self, task: Task, rows: Rows) -> tuple[int, Project]:
        spaces, origin = Subspaces.of(task, self.dim), np.zeros(rows.width)
        if spaces.dim:
            return spaces.dim, Project(origin, flow_axes(spaces.source.axes, spaces.target.axes))
        # A domain that is a single point has no subspace, so both take that of all the rows.
        _, axes = principal_axes(rows.dense(), self.dim)
        return axes.shape[1], Project(origin, axes if axes.size else np.eye(rows.width, 1))

    def _laplacian(self, x: Array, deviation: float) -> Any:
        from scipy.sparse import eye_array

        neighbours = other_neighbours(x, self.neighbours)
        distances = np.stack([np.square(x - x[other]).sum(axis=1) for other in neighbours.T], 1)
        return eye_array(len(x)) - normalised_adjacency(neighbours, gaussian(distances, deviation))

    def _balance(self, source: Array, source_y: Array, target: Array, target_y: Array) -> float:
        if self.balance is not None:
            return self.balance
        within = np.mean(
            [a_distance(source[source_y == c], target[target_y == c]) for c in np.unique(target_y)]
        )
        total = within + a_distance(source, target)
        return float(within / total) if total else 0.5
