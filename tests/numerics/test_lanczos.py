import numpy as np
import pytest
from numpy.testing import assert_allclose

from dacli.numerics.eigen import leading_eigenpairs
from dacli.numerics.lanczos import lanczos_eigenpairs

SIDE, COUNT = 400, 10
AXES = np.linalg.qr(np.random.default_rng(0).normal(size=(SIDE, SIDE)))[0]
FALLING = 1 / np.arange(1, SIDE + 1)


def with_values(values):
    return AXES * values @ AXES.T


@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 1e-4), (float, 1e-11)])
@pytest.mark.parametrize("scale", [1e-14, 1, 1e14])
def test_it_finds_the_axes_that_the_matrix_was_built_from(dtype, error, scale):
    values, vectors = lanczos_eigenpairs(with_values(scale * FALLING).astype(dtype), COUNT)
    assert_allclose(values, scale * FALLING[:COUNT], rtol=error)
    assert_allclose(np.abs(AXES.T @ vectors), np.eye(SIDE, COUNT), atol=error)


@pytest.mark.parametrize(
    "values",
    [
        np.append(np.full(3, 2), FALLING[3:]),
        np.append(np.full(7, 2), FALLING[7:]),
        np.append(2 - 1e-13 * np.arange(7), FALLING[7:]),
        np.append(FALLING[:6], np.zeros(SIDE - 6)),
        np.append(FALLING[:30], np.zeros(SIDE - 30)),
        np.append(1e9, FALLING[1:]),
        0.5 ** np.arange(SIDE),
        np.linspace(1.01, 1, SIDE),
        np.ones(SIDE),
        np.zeros(SIDE),
    ],
)
def test_no_value_is_missed_however_they_lie(values):
    gram, expected = with_values(values), values[:COUNT][values[:COUNT] > 0]
    found, vectors = leading_eigenpairs(gram, COUNT)
    assert_allclose(found, expected, atol=1e-13 * values[0])
    assert_allclose(gram @ vectors, vectors * found, atol=1e-13 * values[0])
    assert_allclose(vectors.T @ vectors, np.eye(len(found)), atol=1e-9)
