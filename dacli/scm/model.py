"""The model: X = B X + b Y + aX + eX and Y = omega'X + aY + eY, with Gaussian noise."""

from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.memory import require_memory
from dacli.scm.moments import LARGEST_VALUE, LinearFit, Moments

TARGET = "target"


class CyclicGraph(InputError):
    def __init__(self, cycle: list[int], variables: tuple[str, ...]) -> None:
        super().__init__(f"the graph has the cycle {' -> '.join(variables[at] for at in cycle)}")
        self.cycle = cycle
        """Each variable is a parent of the next, and the last is the first."""


@dataclass(frozen=True)
class Environment:
    """The mean and variance of each variable's own noise, the label's last."""

    name: str
    shift: Array
    variance: Array


@dataclass(frozen=True)
class CausalModel:
    variables: tuple[str, ...]
    """The features' names, then the label's."""
    effects: Array
    """[[B, b], [omega', 0]]: entry (i, j) is the direct effect of variable j on variable i."""
    sources: tuple[Environment, ...]
    target: Environment

    @property
    def features(self) -> tuple[str, ...]:
        return self.variables[:-1]

    @property
    def graph(self) -> str:
        """Causal if the label has no children, anticausal if it has no parents, else mixed."""
        if not self.effects[:, -1].any():
            return "causal"
        return "mixed" if self.effects[-1].any() else "anticausal"

    @property
    def causal_fit(self) -> LinearFit:
        """The label's own equation, without its shift."""
        return LinearFit(self.effects[-1, :-1, None], np.zeros(1))

    @property
    def environments(self) -> tuple[Environment, ...]:
        return *self.sources, self.target

    @cached_property
    def total_effects(self) -> Array:
        """The inverse of I - effects, by substitution, which keeps its zeros exact."""
        total = np.eye(len(self.variables))
        with np.errstate(over="ignore", invalid="ignore"):
            for variable in causal_order(self.effects, self.variables):
                total[variable] += self.effects[variable] @ total
        return total

    def moments(self, environment: Environment) -> Moments:
        mean, variance = self._marginals(environment)
        covariance = self.total_effects * environment.variance @ self.total_effects.T
        of_features = covariance[:-1, :-1], covariance[:-1, -1:]
        return Moments(repr(environment.name), mean[:-1], mean[-1:], *of_features, variance[-1:])

    def draw(
        self, environment: Environment, count: int, random: np.random.Generator, signs: bool = False
    ) -> tuple[Array, Array]:
        """Return features (count, d) and labels (count, 1).

        With `signs` the label is the sign of its equation, and its children get that -1 or +1.
        """
        width = len(self.variables)
        require_memory(32 * count * width, f"a sample of {count:,} rows", "lower --samples")
        mean, _ = self._marginals(environment)
        noise = random.standard_normal((count, width)) * np.sqrt(environment.variance)
        values = mean + noise @ self.total_effects.T
        x, y = values[:, :-1], values[:, -1:]
        if not signs:
            return x, y
        sign = np.where(y > 0, 1.0, -1.0)
        return x + (sign - y) * self.total_effects[:-1, -1], sign

    def _marginals(self, environment: Environment) -> tuple[Array, Array]:
        """Return each variable's mean and variance."""
        with np.errstate(over="ignore", invalid="ignore"):
            mean = self.total_effects @ environment.shift
            variance = self.total_effects**2 @ environment.variance
            too_large = ~(mean**2 + variance < LARGEST_VALUE**2)
        if too_large.any():
            raise InputError(
                f"{self.variables[too_large.argmax()]} is too large to compute with in "
                f"{environment.name!r}; use smaller effects, shifts and variances"
            )
        return mean, variance


def causal_order(effects: Array, variables: tuple[str, ...]) -> list[int]:
    """Return the variables' positions, parents before their children."""
    parents = {child: np.flatnonzero(row).tolist() for child, row in enumerate(effects)}
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        raise CyclicGraph(error.args[1], variables) from error


def numbered(stem: str, count: int) -> tuple[str, ...]:
    """Return the names of things that the user left unnamed."""
    return tuple(f"{stem}{number + 1}" for number in range(count))
