"""Time adversarial alignment beside skada's DANN, and print a Markdown table.

    pip install skorch torch && python benchmarks/adversarial.py

Each side goes from the two domains to the target's labels; imports are not timed. Times are medians
and accuracies means over the seeds.

With its defaults dacli trains four networks through every stage that its search tries. "Alike"
gives skada one network with the same layers and batch, for the steps of just two stages. "Tuned"
settings were picked with target labels, on both sides. skada's is the fastest within a point of
the best accuracy in `--search --sizes 2000 --seeds 1`.
"""

import argparse
import itertools
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from skada.deep import DANN
from skada.deep.modules import GradientReversalLayer
from torch import nn

from dacli.classifiers.logistic import Logistic
from dacli.core.arrays import Array
from dacli.methods.alignment.adversarial import Adversarial
from dacli.methods.alignment.dann.architecture import DISCRIMINATOR_UNITS, RATE
from dacli.numerics.network.training import BATCH
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

Draw = Callable[[np.random.Generator, int, bool], tuple[Array, Array]]
Solver = Callable[[Array, Array, Array, int], Array]

RESULT = "{:.2f} s, {:.1f}%"
HEADER = ["problem", "samples", "dacli", "dacli tuned", "skada alike", "skada tuned"]
HEADER += ["alike / dacli", "skada tuned / dacli", "tuned / tuned"]


def moons(random: np.random.Generator, count: int, shifted: bool) -> tuple[Array, Array]:
    """Two moons, turned by 30 degrees."""
    y = random.integers(0, 2, count)
    arc = np.exp(1j * random.uniform(0, np.pi, count)) - (0.5 + 0.25j)
    points = (2 * y - 1) * arc * np.exp(1j * np.radians(30 * shifted))
    return random.normal(np.column_stack([points.real, points.imag]), 0.1), y


def spurious(random: np.random.Generator, count: int, shifted: bool) -> tuple[Array, Array]:
    """Twenty features. The second tells the label in the source, and is moved noise elsewhere."""
    y = random.integers(0, 2, count)
    x = random.normal(size=(count, 20))
    x[:, 0] += 1.5 * (2 * y - 1)
    x[:, 1] += 3 if shifted else 2 * (2 * y - 1)
    return x, y


@dataclass(frozen=True)
class Peer:
    steps: int
    batch: int
    rate: float
    strength: float


PROBLEMS: dict[str, Draw] = {"moons": moons, "spurious": spurious}
ALIKE = Peer(2 * Adversarial().steps, BATCH, RATE / 2, 1)
TUNED = {
    "moons": (Adversarial(activation="relu", route="turned", steps=300), Peer(900, 32, 0.02, 1)),
    "spurious": (
        Adversarial(activation="linear", route="shared", steps=200),
        Peer(100, 128, 0.003, 3),
    ),
}
GRID = [
    Peer(*values)
    for values in itertools.product((100, 300, 900), (32, 128), (0.003, 0.02), (0.3, 1, 3))
]


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.feature_map = nn.Sequential(nn.Linear(width, Adversarial().hidden), nn.ReLU())
        self.predictor = nn.Linear(Adversarial().hidden, 2)

    def forward(self, x: torch.Tensor, sample_weight: None = None) -> torch.Tensor:
        return self.predictor(self.feature_map(x))


class Discriminator(nn.Module):
    """skada's own ends in a softmax over one output, which is always 1."""

    def __init__(self, strength: float) -> None:
        super().__init__()
        self.strength = strength
        self.layers = nn.Sequential(
            nn.Linear(Adversarial().hidden, DISCRIMINATOR_UNITS),
            nn.ReLU(),
            nn.Linear(DISCRIMINATOR_UNITS, 1),
            nn.Sigmoid(),
        )

    def forward(self, z: torch.Tensor) -> torch.Tensor:
        return self.layers(GradientReversalLayer.apply(z, self.strength)).squeeze(1)


def with_skada(peer: Peer, x: Array, y: Array, target: Array, seed: int) -> Array:
    torch.manual_seed(seed)
    # skada counts in epochs, so it gets as many rows as make these add up to the steps.
    epochs = -(-peer.steps // (len(x) // peer.batch))
    count = peer.steps // epochs * peer.batch
    rows = ((np.vstack([x[:count], target]) - x.mean(axis=0)) / x.std(axis=0)).astype(np.float32)
    network = DANN(
        Network(x.shape[1]),
        "feature_map",
        domain_classifier=Discriminator(peer.strength),
        optimizer=torch.optim.Adam,
        optimizer__betas=(0.5, 0.99),
        lr=peer.rate,
        batch_size=peer.batch,
        max_epochs=epochs,
        train_split=None,
        verbose=0,
    )
    labels = np.concatenate([y[:count], np.full(count, -1)])
    network.fit(rows[: 2 * count], labels, sample_domain=np.repeat([1, -2], count))
    with torch.no_grad():
        return network.module_.base_module_(torch.from_numpy(rows[count:])).argmax(1).numpy()


def with_dacli(method: Adversarial, x: Array, y: Array, target: Array, seed: int) -> Array:
    settings = ModelSettings(Logistic(), ("safe-zscore",), seed)
    solution = solve({"source": (x, y.astype(str))}, target, settings, method)
    return solution.adapted.probabilities.argmax(axis=1)


def measure(solver: Solver, draw: Draw, count: int, seeds: int) -> tuple[float, float]:
    """Return seconds and target accuracy."""
    seconds, accuracies = [], []
    for seed in range(seeds):
        random = np.random.default_rng(seed)
        (x, y), (target, truth) = draw(random, count, False), draw(random, count, True)
        start = time.perf_counter()
        labels = solver(x, y, target, seed)
        seconds.append(time.perf_counter() - start)
        accuracies.append(100 * np.mean(labels == truth))
    return float(np.median(seconds)), float(np.mean(accuracies))


def compare(name: str, count: int, seeds: int) -> list[str]:
    ours, theirs = TUNED[name]
    solvers = [partial(with_dacli, method) for method in (Adversarial(), ours)]
    solvers += [partial(with_skada, peer) for peer in (ALIKE, theirs)]
    results = [measure(solver, PROBLEMS[name], count, seeds) for solver in solvers]
    default, tuned, alike, their_tuned = (seconds for seconds, _ in results)
    ratios = alike / default, their_tuned / default, their_tuned / tuned
    cells = [RESULT.format(*result) for result in results]
    return [name, f"{count:,}", *cells, *(f"{ratio:.1f}" for ratio in ratios)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", nargs="+", choices=PROBLEMS, default=list(PROBLEMS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 20_000], help="per domain")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--search", action="store_true", help="measure skada's grid instead")
    options = parser.parse_args()

    warnings.simplefilter("ignore")
    torch.set_num_threads(1)  # Its fastest for layers this small; dacli trains on one thread too.
    for solver in (partial(with_skada, GRID[0]), partial(with_dacli, Adversarial(steps=10))):
        measure(solver, moons, 200, 1)
    cases = list(itertools.product(options.problems, options.sizes))
    if options.search:
        for (name, count), peer in itertools.product(cases, GRID):
            result = measure(partial(with_skada, peer), PROBLEMS[name], count, options.seeds)
            print(name, count, peer, RESULT.format(*result), flush=True)
        return
    rows = [compare(name, count, options.seeds) for name, count in cases]
    print(Table(HEADER, rows, "l" + "r" * (len(HEADER) - 1)).markdown())


if __name__ == "__main__":
    main()
