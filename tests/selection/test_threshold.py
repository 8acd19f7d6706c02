import numpy as np
import pytest

from dacli.core.errors import InputError
from dacli.core.labeled import Labeled
from dacli.selection.threshold import best_threshold, score_thresholds


def scores_of(pictures, y):
    return score_thresholds(lambda patterns: Labeled(patterns.rows(pictures), y, ("a", "b")))


def test_faint_marks_get_a_threshold_that_sees_them():
    y = np.arange(20) % 2
    pictures = np.zeros((20, 12, 12), np.uint8)
    pictures[:, 1, 1] = 250
    pictures[y == 0, 4:10, 4] = pictures[y == 1, 4:10, 9] = 10
    scores = scores_of(pictures, y)
    assert (scores[0.03], scores[0.1]) == pytest.approx((100, 50))
    # The marks differ by 0.04 from the ground; of the thresholds below, 0.03 is nearest to 0.1.
    assert best_threshold(scores) == 0.03


def test_blank_pictures_are_an_error():
    with pytest.raises(InputError, match="blank"):
        scores_of(np.zeros((4, 5, 5), np.uint8), np.arange(4) % 2)
