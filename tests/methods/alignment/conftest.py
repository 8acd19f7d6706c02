import numpy as np
import pytest

from dacli.classifiers import CLASSIFIERS
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from tests.problems import labeled


@pytest.fixture
def draw():
    """Return (source x, source y, target x): three classes, distorted in the target."""

    def draw(width, counts=(60, 45)):
        rng = np.random.default_rng(width)
        means, spreads = rng.normal(size=(3, width)), np.linspace(0.5, 1.5, width)
        y, truth = (rng.permutation(count) % 3 for count in counts)
        x, target = (means[c] + spreads * rng.normal(size=(len(c), width)) for c in (y, truth))
        distortion = np.eye(width) + 0.4 * rng.normal(size=(width, width)) / width**0.5
        return x, y, target @ distortion + 0.5

    return draw


@pytest.fixture
def adapt():
    """Run a method on rows as they are, with the nearest neighbour as its classifier."""

    def adapt(name, x, y, target, **parameters):
        task = Task((labeled(x, y),), Rows.of(target), CLASSIFIERS["knn"](), 0)
        return METHODS[name](**parameters).adapt(task)

    return adapt
