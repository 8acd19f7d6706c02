import dataclasses
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from dacli.core.errors import InputError
from dacli.core.progress import shown_by
from dacli.numerics.transport import couple

BOTH_SOLVERS = pytest.mark.parametrize("reg", [0, 0.02])
GOOD = [[0.0, 1.0], [2.0, 3.0]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X_source": [[0, np.nan]]}, "X_source has a NaN.* column 2"),
        ({"X_target": [[-np.inf, 0]]}, "X_target has a NaN.* column 1"),
        ({"X_target": [[1e305, 0]]}, "beyond"),
        ({"X_source": np.empty((0, 2))}, "at least one"),
        ({"X_source": np.empty((2, 0)), "X_target": np.empty((2, 0))}, "at least one"),
        ({"X_source": [1.0, 2.0]}, "shape"),
        ({"X_target": [[1, 2, 3]]}, "2 features and X_target has 3"),
        ({"X_source": [[1, 2], [3]]}, "real numbers"),
        ({"X_source": [["a", "b"]]}, "real numbers"),
        ({"X_source": [[1j, 0]]}, "real numbers"),
        *(({"reg": reg}, "reg must") for reg in (-1, np.nan, np.inf, "0.1")),
        *(({"tol": tol}, "tol must") for tol in (0, -1, np.nan)),
        ({"source_weights": [1]}, "shape"),
        *(({"source_weights": w}, "non-negative") for w in ([1, -1], [0, 0], [1, np.nan])),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        couple(**{"X_source": GOOD, "X_target": GOOD} | change)


@pytest.mark.parametrize("values", [[1, 2, 3], 1.0, np.ones((2, 2, 2)), [1, np.nan], ["a", "b"]])
def test_bad_values_are_not_carried(values):
    with pytest.raises(InputError, match="values"):
        couple(GOOD, GOOD).carry(values)


def read_only(points):
    points = points.astype(np.float64)
    points.flags.writeable = False
    return points


@BOTH_SOLVERS
@pytest.mark.parametrize(
    "convert",
    [
        lambda points: points.astype(np.uint8),
        lambda points: points.astype(np.float16),
        lambda points: points.astype(">f4"),
        lambda points: points.astype(object),
        lambda points: points.tolist(),
        lambda points: np.repeat(points, 2, axis=1).astype(np.float32)[:, ::2],
        np.asfortranarray,
        read_only,
    ],
)
def test_any_array_of_numbers_gives_the_same_plan(reg, convert):
    source, target = np.random.default_rng(0).integers(256, size=(2, 25, 5))
    expected = couple(source, target, reg)
    coupling = couple(convert(source), convert(target), reg)
    np.testing.assert_allclose(coupling.plan(), expected.plan(), atol=1e-7)
    assert coupling.distance == pytest.approx(expected.distance)


@BOTH_SOLVERS
def test_yes_or_no_features(draw, verify, reg):
    source, target = (cloud.astype(bool) for cloud in draw("ties", 20, 30))
    verify(couple(source, target, reg), source, target, reg)


@BOTH_SOLVERS
def test_the_result_shares_nothing_with_the_caller(draw, reg):
    inputs = *draw("normal", 20, 30), np.arange(20.0)
    copies = [array.copy() for array in inputs]
    coupling = couple(*inputs[:2], reg, source_weights=inputs[2])
    carried = coupling.carry(inputs[0])
    for array, copy in zip(inputs, copies, strict=True):
        np.testing.assert_array_equal(array, copy)
        array[:] = 0
    coupling.plan()[:] = 0
    np.testing.assert_array_equal(coupling.carry(copies[0]), carried)
    with pytest.raises(dataclasses.FrozenInstanceError):
        coupling.distance = 0


@BOTH_SOLVERS
@pytest.mark.parametrize("size", [0, 1e-300, 1e308])
def test_carry_keeps_shapes_and_constants(draw, reg, size):
    coupling = couple(*draw("normal", 20, 30), reg)
    np.testing.assert_allclose(coupling.carry(np.full(20, size)), np.full(30, size), strict=False)
    assert coupling.carry(np.ones(20)).shape == (30,)
    assert coupling.carry(np.ones((20, 1))).shape == (30, 1)


@BOTH_SOLVERS
def test_a_problem_whose_tiles_outgrow_the_free_memory_is_refused(monkeypatch, reg):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=10**8))
    points = np.arange(100_000.0)[:, None]
    with pytest.raises(InputError, match=r"100,000 to 100,000 rows needs .* use fewer rows"):
        couple(points, points, reg)


@BOTH_SOLVERS
def test_progress_is_reported(draw, reg):
    steps = []

    @contextmanager
    def display(title, _total):
        yield lambda: steps.append(title)

    with shown_by(display):
        couple(*draw("normal", 90, 70), reg)
    assert len(steps) > 1
    assert all("transport" in title for title in steps)
