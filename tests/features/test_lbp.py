from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from dacli.features.lbp import LocalPatterns, distance_points
from dacli.features.pictures import unit_pictures

WORKED = np.array([[[10, 50, 170], [30, 50, 110], [80, 130, 60]]])


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_worked_example(dtype):
    picture = WORKED.astype(dtype)
    assert_array_equal(16 * unit_pictures(picture)[0], [[0, 4, 16], [2, 4, 10], [7, 12, 5]])
    assert_array_equal(16 * LocalPatterns().planes(picture).ravel(), [4, 2, 3, 8, 1, 6, 12, 0])
    binary = LocalPatterns(variant="binary", threshold=0.25)
    assert_array_equal(binary.planes(picture).ravel(), [1, 0, 0, 1, 0, 1, 1, 0])


def by_definition(picture):
    """Exact differences, (height - 2, width - 2, 8), pixel by pixel."""
    span = int(picture.max()) - int(picture.min()) or 1
    return np.array(
        [
            [
                [
                    Fraction(abs(int(picture[at]) - int(picture[i, j])), span)
                    for at in [
                        *[(i - 1, j - 1), (i, j - 1), (i + 1, j - 1), (i + 1, j)],
                        *[(i + 1, j + 1), (i, j + 1), (i - 1, j + 1), (i - 1, j)],
                    ]
                ]
                for j in range(1, picture.shape[1] - 1)
            ]
            for i in range(1, picture.shape[0] - 1)
        ]
    )


@given(
    # Multiples of 25 make many differences equal to a threshold.
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, min_side=3, max_side=8),
           elements=st.sampled_from([*range(0, 251, 25), 3, 255]), fill=st.nothing()),
    st.sampled_from(["1e-12", "0.1", "0.2", "0.3", "0.7", "1"]),
    st.sampled_from([np.uint8, np.float32]),
)  # fmt: skip
def test_both_variants_equal_the_definition(picture, threshold, dtype):
    exact, stack = by_definition(picture), np.stack([picture[::-1], picture]).astype(dtype)
    absolute = LocalPatterns().planes(stack)[1]
    binary = LocalPatterns(variant="binary", threshold=threshold).planes(stack)[1]
    assert_allclose(np.moveaxis(absolute, 0, -1), exact.astype(float), atol=1e-7)
    assert_array_equal(np.moveaxis(binary, 0, -1), exact >= Fraction(threshold))


@pytest.mark.parametrize("variant", ["absolute", "binary"])
def test_a_blank_picture_of_the_default_size_gives_zeros(variant):
    blank = np.full((1, 84, 128), 200, np.uint8)
    assert_array_equal(LocalPatterns(variant=variant).rows(blank).dense(), np.zeros((1, 82_656)))
    assert not unit_pictures(blank).any()


@pytest.mark.parametrize("variant", ["absolute", "binary"])
@pytest.mark.parametrize("shape", [(3, 3), (3, 7), (20, 30)])
def test_points_for_distances_are_as_far_apart_as_the_patterns(variant, shape):
    pictures = np.random.default_rng(0).integers(0, 256, (5, *shape), dtype=np.uint8)
    rows = LocalPatterns(variant=variant).rows(pictures)
    source, target = rows.take(np.array([4, 0])), rows.take(np.array([1, 2, 3]))
    points = distance_points(source, target)
    assert points[0].shape == (2, 4 * shape[0] * shape[1])
    np.testing.assert_allclose(cdist(*points), cdist(source[:], target[:]), rtol=1e-6)
    scaled = distance_points(source, target.map(lambda x: 2 * x))
    np.testing.assert_array_equal(scaled[1], 2 * target[:])
