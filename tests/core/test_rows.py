import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from dacli.core.errors import InputError
from dacli.core.rows import Rows
from tests.problems import blobs, labeled


@given(st.lists(st.integers(1, 9), min_size=1, max_size=4), st.integers(0, 99), st.integers(1, 7))
def test_lazy_rows_equal_the_same_steps_on_arrays(sizes, seed, chunk):
    random = np.random.default_rng(seed)
    parts = [random.normal(size=(size, 3)) for size in sizes]
    chosen = random.integers(sum(sizes), size=11)
    rows = Rows.stack(list(map(Rows.of, parts))).take(chosen).map(np.abs)
    expected = np.abs(np.vstack(parts)[chosen])
    assert_array_equal(rows.apply(np.sqrt, size=chunk), np.sqrt(expected))
    assert_array_equal(rows.dense(), expected)


def test_the_callers_matrix_is_protected_and_stays_writable():
    matrix = np.zeros((2, 2))
    with pytest.raises(ValueError, match="read-only"):
        Rows.of(matrix).dense()[0] = 1
    assert matrix.flags.writeable


def test_a_matrix_past_memory_is_refused_before_it_is_made():
    with pytest.raises(InputError, match="GB of memory"):
        Rows(lambda index: 1 / 0, 10**7, (10**6,), np.float32).dense()


def test_class_means_and_ranks():
    x, y = blobs(count=40_000)
    assert_allclose(labeled(x, y).class_means(), [x[y == k].mean(axis=0) for k in range(3)])
    assert labeled(x[:5], [1, 0, 1, 1, 0]).rank_in_class().tolist() == [0, 0, 1, 2, 1]
