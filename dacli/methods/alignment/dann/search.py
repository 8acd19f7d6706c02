"""Choosing the feature map and the way to align it, without target labels."""

import math
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np

from dacli.core.arrays import Array
from dacli.methods.alignment.dann import architecture, stages
from dacli.methods.alignment.dann.inputs import Inputs
from dacli.methods.alignment.dann.stages import Networks
from dacli.methods.alignment.dann.verdict import Verdict
from dacli.methods.shift.mixture import Mixture

ROUTES = ("none", "moved", "shared", "turned", "moved-shared")
OTHER_SHARES = "other shares"
"""A rival to the routes: the source in other class shares, unaligned."""

# In the order they are tried, with the points of risk that each must save to take the lead.
_MARGINS = {"moved": 1, "shared": 1, OTHER_SHARES: 1, "turned": 2, "moved-shared": 2}
# Keeps a fold from having no weight at all.
_LEAST_SHARE = 1e-6


@dataclass(frozen=True)
class Outcome:
    route: str
    networks: Networks
    verdict: Verdict


@dataclass(frozen=True)
class Search:
    inputs: Inputs
    hidden: int
    steps: int
    strength: float
    seed: int

    def source_networks(self, activation: str) -> Networks:
        """Train on the source alone."""
        random = self._random(activation)
        if activation == "linear":
            layers = architecture.linear_network(self.inputs)
        else:
            layers = architecture.relu_network(self.inputs, self.hidden, random)
        return stages.played(Networks(*layers, self.inputs.target), self.inputs, self.steps, random)

    def best_source_networks(self) -> Networks:
        """Keep to the linear map unless ReLU units are better by a point, beyond doubt."""
        linear, relu = self.source_networks("linear"), self.source_networks("relu")
        gains = relu.hits(self.inputs).astype(int) - linear.hits(self.inputs)
        sure_gain = gains.sum() - 2 * math.sqrt(np.count_nonzero(gains))
        return relu if sure_gain > 0.01 * gains.size else linear

    def follow(self, route: str, start: Networks) -> Outcome:
        """Align by this route, leaving `start` as it is."""
        random, networks = self._random(route), start
        if route not in ("none", "shared"):
            networks = replace(start, target=self.inputs.moved_target)
        if route == "turned":
            networks = stages.turned(networks, self.inputs, self.steps, random)
        elif route.endswith("shared"):
            networks = stages.shared(networks, self.inputs, self.steps, random, self.strength)
        return Outcome(route, networks, Verdict.on(networks, self.inputs, random))

    def best_outcome(self, unaligned: Outcome) -> Outcome:
        """Try the candidates in turn, for as long as one could still take the lead."""
        (unexplained, class_weights), best = self._mean_move(), unaligned
        # A mean that has clearly moved is evidence enough, so `moved` then wins a tie.
        margins = _MARGINS | {"moved": -1} if unexplained else _MARGINS
        if not (unexplained or unaligned.verdict.beats_chance):
            return unaligned
        least_risk = 100 - unaligned.verdict.source_accuracy
        for name, margin in margins.items():
            if best.verdict.risk - margin <= least_risk:
                break
            if self._is_trusted(name, best, unaligned):
                outcome = self._candidate(name, unaligned.networks, class_weights)
                if outcome and outcome.verdict.risk < best.verdict.risk - margin:
                    best = outcome
        return best

    def _mean_move(self) -> tuple[bool, Array | None]:
        """Say whether no class shares give the source the target's mean.

        If it has moved and some do, return the class weights too.
        """
        both = (self.inputs.source.split.x[0], self.inputs.target.split.x[0])
        mixture = Mixture.of(np.concatenate(both), self.inputs.y)
        if mixture.fits(mixture.source_shares, self.seed):
            return False, None
        shares = mixture.best_shares()
        if not mixture.fits(shares, self.seed):
            return True, None
        return False, np.maximum(shares, _LEAST_SHARE) / mixture.source_shares

    def _is_trusted(self, name: str, best: Outcome, unaligned: Outcome) -> bool:
        """Rule out what could fool the discriminator without labelling the target any better."""
        linear = unaligned.networks.feature_map.activation == "linear"
        if name == "moved-shared":
            # With equal moments, a linear map can match the rest by a meaningless mix of features.
            return not linear
        if name == "turned":
            # Two classes on either side of a plane look the same swapped, so for them a rotation
            # is the last resort.
            symmetric = linear and self.inputs.class_count == 2
            good_enough = best.verdict.gap < 2 and not best.verdict.lost_the_label(
                unaligned.verdict
            )
            return self.inputs.width <= stages.TURNED_AXES and not (symmetric and good_enough)
        return True

    def _candidate(self, name: str, start: Networks, weights: Array | None) -> Outcome | None:
        if name != OTHER_SHARES:
            return self.follow(name, start)
        if weights is None:
            return None
        return Outcome(name, start, Verdict.on(start, self.inputs, self._random(name), weights))

    def _random(self, stage: str) -> np.random.Generator:
        """Each stage has its own stream, so naming the chosen ones repeats a run."""
        return np.random.default_rng([self.seed, crc32(stage.encode())])
