"""skada's DANN, with the layers of dacli's. It needs torch and skorch."""

import numpy as np
import torch
from skada.deep import DANN
from skada.deep.modules import GradientReversalLayer
from torch import nn

from benchmarks.peers.methods import stacked
from dacli.methods.alignment.adversarial import Adversarial
from dacli.methods.alignment.dann.architecture import DISCRIMINATOR_UNITS

HIDDEN = Adversarial().hidden


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.feature_map = nn.Sequential(nn.Linear(width, HIDDEN), nn.ReLU())
        self.predictor = nn.Linear(HIDDEN, 2)

    def forward(self, x: torch.Tensor, sample_weight: None = None) -> torch.Tensor:
        return self.predictor(self.feature_map(x))


class Discriminator(nn.Module):
    """skada's own ends in a softmax over one output, which is always 1."""

    def __init__(self, strength: float) -> None:
        super().__init__()
        self.strength = strength
        self.layers = nn.Sequential(
            nn.Linear(HIDDEN, DISCRIMINATOR_UNITS),
            nn.ReLU(),
            nn.Linear(DISCRIMINATOR_UNITS, 1),
            nn.Sigmoid(),
        )

    def forward(self, z: torch.Tensor) -> torch.Tensor:
        return self.layers(GradientReversalLayer.apply(z, self.strength)).squeeze(1)


def labels(steps, batch, rate, strength, x, y, target):
    torch.manual_seed(0)
    torch.set_num_threads(1)  # Its fastest for layers this small.
    # skada counts in epochs, so it gets as many rows as make these add up to the steps.
    epochs = -(-steps // (len(x) // batch))
    count = steps // epochs * batch
    rows = ((np.vstack([x[:count], target]) - x.mean(axis=0)) / x.std(axis=0)).astype(np.float32)
    network = DANN(
        Network(x.shape[1]),
        "feature_map",
        domain_classifier=Discriminator(strength),
        optimizer=torch.optim.Adam,
        optimizer__betas=(0.5, 0.99),
        lr=rate,
        batch_size=batch,
        max_epochs=epochs,
        train_split=None,
        verbose=0,
    )
    network.fit(**stacked(rows[:count], y[:count], rows[count : 2 * count]))
    with torch.no_grad():
        return network.module_.base_module_(torch.from_numpy(rows[count:])).argmax(1).numpy()
