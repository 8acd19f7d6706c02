"""Everything that `--seed` decides. `simulate` and `risk` see the same model and the same rows."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.scm.model import CausalModel
from dacli.scm.random_models import RandomModels

_MODEL, _SAMPLES, _MONTE_CARLO = range(3)


@dataclass(frozen=True)
class Draw:
    """One model of a file, with random numbers that no other draw shares."""

    model: CausalModel
    key: tuple[int, int]

    @staticmethod
    def of(described: CausalModel | RandomModels, seed: int, number: int = 0) -> "Draw":
        if isinstance(described, RandomModels):
            described = described.draw(np.random.default_rng([seed, number, _MODEL]))
        return Draw(described, (seed, number))

    def samples(self, count: int, signs: bool = False) -> dict[str, tuple[Array, Array]]:
        """Return features and labels by the environment's name, the target's last."""
        random = np.random.default_rng([*self.key, _SAMPLES])
        return {
            each.name: self.model.draw(each, count, random, signs)
            for each in self.model.environments
        }

    def monte_carlo_numbers(self) -> np.random.Generator:
        return np.random.default_rng([*self.key, _MONTE_CARLO])
