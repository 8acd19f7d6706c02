import numpy as np
import ot
import pytest
from numpy.testing import assert_allclose

from dacli import couple
from tests.problems import blobs

(SOURCE, Y), (TARGET, TRUTH) = blobs(0, 300), blobs(1, 240, shift=2)
LABELS = np.eye(3)[Y]


def test_eps_is_a_third_of_the_doubly_centred_cost():
    cost = ot.dist(SOURCE, TARGET)
    centred = cost - cost.mean(axis=0) - cost.mean(axis=1, keepdims=True) + cost.mean()
    eps = couple(SOURCE, TARGET).reg * cost.mean()
    assert eps == pytest.approx(np.abs(centred).mean() / 3, rel=0.05)


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1, 1e4), (1e9, -1e11)])
def test_the_plan_is_the_same_wherever_the_target_lies(scale, shift):
    moved = couple(SOURCE, scale * TARGET + shift).carry(LABELS)
    assert_allclose(moved, couple(SOURCE, TARGET).carry(LABELS), atol=5e-3)


def test_row_order_has_no_say():
    assert couple(SOURCE[::-1], TARGET[::-1]).reg == couple(SOURCE, TARGET).reg


def test_a_far_outlier_does_not_blur_the_plan():
    target = np.vstack([TARGET, [1e5, 0, 0, 0]])
    carried = couple(SOURCE, target).carry(LABELS)[:-1]
    assert carried[np.arange(len(TRUTH)), TRUTH].mean() > 0.8


def test_clouds_without_spread():
    assert_allclose(couple(SOURCE, TARGET[:1]).carry(LABELS), [[1 / 3] * 3], atol=1e-4)
