import numpy as np
import pytest

from dacli.classifiers import CLASSIFIERS
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from tests.problems import blobs, labeled


def adapted(name, source, target, **parameters):
    task = Task((labeled(*source),), Rows.of(target), CLASSIFIERS["logistic"](), 0)
    return METHODS[name](**parameters).adapt(task)


def test_shrunken_classes_get_their_spread_back_around_the_same_means():
    (x, y), (target, truth) = blobs(0, 90, 200), blobs(1, 90, 200, shift=2)
    plain, spread = (
        adapted("ot-map", (x, y), target, spread=share).aligned[0].dense() for share in (0, 0.5)
    )
    for code in range(3):
        wanted = target[truth == code].var(axis=0).sum()
        assert plain[y == code].var(axis=0).sum() < 0.05 * wanted
        assert spread[y == code].var(axis=0).sum() == pytest.approx(0.5 * wanted, rel=0.15)
        np.testing.assert_allclose(spread[y == code].mean(axis=0), plain[y == code].mean(axis=0))


def test_a_sharp_mapping_is_left_alone():
    source, (target, _) = blobs(0), blobs(1, shift=2)
    moved = adapted("ot-map", source, target, reg=0).aligned[0].dense()
    np.testing.assert_allclose(np.sort(moved, axis=0), np.sort(target, axis=0))


@pytest.mark.parametrize("name", ["ot-class", "jdot"])
def test_rounds_end_at_their_limit_or_when_the_labels_settle(name):
    source, (target, _) = blobs(0, spread=2), blobs(1, shift=2, spread=2)
    cut, settled = (adapted(name, source, target, rounds=most).details for most in (2, 500))
    assert cut["rounds"] == 2 < settled["rounds"] < 500
    assert settled["last_change"] <= 1e-3 < cut["last_change"]
