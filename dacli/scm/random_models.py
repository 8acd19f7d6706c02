"""Models drawn at random, after the simulations of Chen and Bühlmann (2021)."""

from dataclasses import dataclass

import numpy as np

from dacli.core.errors import InputError
from dacli.core.params import Configurable, param
from dacli.scm.model import TARGET, CausalModel, Environment, numbered

MOST_FEATURES = 1000
MOST_SOURCES = 100


@dataclass(frozen=True, kw_only=True)
class RandomModels(Configurable):
    """A distribution over models. The features are in causal order."""

    name = "random"

    graph: str = param(
        "anticausal",
        "The label comes after all features, before all, or in their middle.",
        choices=("causal", "anticausal", "mixed"),
    )
    features: int = param(10, "The number of features.", ge=1, le=MOST_FEATURES)
    sources: int = param(1, "The number of sources.", ge=1, le=MOST_SOURCES)
    edge_variance: float = param(0.25, "Of the effects of features on each other.", ge=0)
    intervention: str = param(
        "mean", "What differs between environments.", choices=("mean", "variance")
    )
    strength: float = param(
        1.0, "Standard deviation of each shift, or of each variance's logarithm.", ge=0, le=100
    )
    invariant: int = param(0, "How many of the first features are never intervened on.", ge=0)
    label_shift: float = param(0.0, "The shift of the label in the target.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.invariant > self.features:
            raise InputError(f"random: invariant must be at most features, {self.features}")
        if self.graph == "mixed" and self.features < 2:
            raise InputError("random: a mixed graph needs 2 features or more")

    def draw(self, random: np.random.Generator) -> CausalModel:
        count = self.features
        effects = np.zeros((count + 1, count + 1))
        among_features = random.normal(0, np.sqrt(self.edge_variance), (count, count))
        effects[:-1, :-1] = np.tril(among_features, -1)
        causes = {"causal": count, "anticausal": 0, "mixed": count // 2}[self.graph]
        with_label = random.standard_normal(count)
        effects[-1, :causes], effects[causes:-1, -1] = with_label[:causes], with_label[causes:]
        return CausalModel(
            (*numbered("x", count), "y"),
            effects,
            tuple(self._environment(name, 0, random) for name in numbered("source", self.sources)),
            self._environment(TARGET, self.label_shift, random),
        )

    def _environment(
        self, name: str, label_shift: float, random: np.random.Generator
    ) -> Environment:
        shift, log_variance = np.zeros((2, self.features + 1))
        changed = shift if self.intervention == "mean" else log_variance
        changed[self.invariant : -1] = random.normal(
            0, self.strength, self.features - self.invariant
        )
        shift[-1] = label_shift
        return Environment(name, shift, np.exp(log_variance))
