from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.special import log_softmax

from dacli.classifiers.relevance import Blocks, fit_relevance
from dacli.classifiers.template import Template
from dacli.core.errors import InputError, Note
from dacli.core.labeled import Labeled
from dacli.core.rows import Rows
from dacli.features.lbp import LocalPatterns
from tests.problems import labeled

WORKED = labeled([[0.1, 0.1, 0.3, 0.3], [0.9, 0.9, 0.3, 0.3]], [0, 1])
PICTURE = Rows.of(np.array([[0.4, 0.4, 0.1, 0.1]]))


def test_worked_example_with_the_correction():
    model = Template().fit(WORKED, 0)
    assert_allclose(model.intensities, [0.8, 2.4])
    assert model.details(("-1", "1"))["relative_intensity"] == pytest.approx(3)
    assert_allclose(model.templates, [[0.2, 0.2, 0.6, 0.6], [0.6, 0.6, 0.2, 0.2]])
    assert_allclose(model.distances(PICTURE), [[1.4, 0.6]])
    assert model.probabilities(PICTURE).argmax() == 1


def test_worked_example_without_the_correction():
    model = Template(intensity=False).fit(WORKED, 0)
    assert_allclose(model.distances(PICTURE), [[1.0, 1.4]])
    assert model.probabilities(PICTURE).argmax() == 0


def test_worked_example_of_relevance_factors():
    own, other = [1, 2], [4, 1]
    distances = np.array([[own, other]] * 5 + [[other, own]] * 2, float)
    y = np.array([0] * 5 + [1] * 2)
    factors, tau = fit_relevance(distances, y, labeled(y, y).balanced_shares(), alpha=0.1)
    assert tau == pytest.approx(2)
    assert_allclose(factors, [1.990, 0.670], atol=5e-4)


def test_factors_stay_at_one_where_no_distance_differs():
    factors, _ = fit_relevance(np.ones((4, 2, 3)), np.array([0, 0, 1, 1]), np.full(4, 0.25), 0.1)
    assert_array_equal(factors, 1)


def test_default_pictures_have_11_by_16_blocks():
    blocks = Blocks.over((8, 82, 126), 8)
    sizes = blocks.sums(np.ones((1, 82_656))).reshape(11, 16)
    assert (sizes[0, 0], sizes[0, -1], sizes[-1, 0], sizes[-1, -1]) == (512, 384, 128, 96)


def gaps_left_out(x, y, corrected):
    """|F - U_k| for each picture, with the templates made afresh from the others."""
    for left_out, picture in enumerate(x):
        others, classes = np.delete(x, left_out, 0), np.delete(y, left_out)
        templates = np.array([others[classes == k].mean(axis=0) for k in range(3)])
        intensity = templates.sum(axis=(1, 2, 3), keepdims=True)
        yield np.abs(picture - templates * (intensity.mean() / intensity if corrected else 1))


@pytest.mark.parametrize("corrected", [True, False])
@pytest.mark.parametrize(("relevance", "side"), [("block", 2), ("pixel", 1)])
def test_the_fit_equals_a_plain_one_from_the_definition(relevance, side, corrected):
    random = np.random.default_rng(1)
    y = np.repeat([0, 1, 2], [9, 4, 2])
    x = (
        random.random((15, 2, 3, 3))
        + 0.4 * random.random((3, 2, 3, 3))[y]
        + 0.1 * y.reshape(-1, 1, 1, 1)
    )
    gaps = np.array(list(gaps_left_out(x, y, corrected)))
    blocks = -(-3 // side)

    def per_pixel(factors):
        return np.kron(factors.reshape(blocks, blocks), np.ones((side, side)))[:3, :3]

    def by_class(values):
        return np.mean([values[y == k].mean() for k in range(3)])

    def objective(factors):
        scores = -(gaps * per_pixel(factors)).sum(axis=(2, 3, 4)) / tau
        loss = by_class(-log_softmax(scores, axis=1)[np.arange(15), y])
        return loss + 0.1 * np.mean((factors - 1) ** 2)

    unweighted = gaps.sum(axis=(2, 3, 4))
    tau = by_class(np.ptp(unweighted, axis=1))
    start = np.ones(blocks**2)
    best = minimize(objective, start, bounds=[(0, None)] * len(start), method="SLSQP", tol=1e-13)

    model = Template(relevance=relevance, block=2, intensity=corrected).fit(labeled(x, y), 0)
    assert_allclose(model.relevance.reshape(2, 3, 3), [per_pixel(best.x)] * 2, atol=1e-3)
    assert model.source_accuracy == pytest.approx(100 * by_class(unweighted.argmin(axis=1) == y))


def test_relevance_factors_find_the_columns_that_matter():
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    x = 5 + random.normal(size=(400, 6)) + np.outer(y, [2, -2, 0, 0, 0, 0])
    factors = Template(relevance="pixel").fit(labeled(x, y), 0).relevance
    assert factors[:2].min() > 1.5 * factors[2:].max()


@pytest.mark.parametrize("first", [[2, -1.9], [-2, -1]])
def test_signed_features_get_no_correction(first):
    x = np.array([first, [-1, 3]])
    with pytest.warns(Note, match="both signs"):
        assert_allclose(Template().fit(labeled(x, [0, 1]), 0).templates, x)


def test_an_empty_template_and_a_lone_sample_are_named():
    with pytest.raises(InputError, match=r"label '0'.*intensity=false"):
        Template().fit(labeled([[0, 0], [1, 1]], [0, 1]), 0)
    with pytest.raises(InputError, match="'1' has one"):
        Template(relevance="block").fit(labeled([[1, 2], [2, 1], [1, 1]], [0, 0, 1]), 0)


@pytest.mark.parametrize("relevance", ["none", "block"])
@pytest.mark.parametrize("moved", [False, True])
def test_patterns_give_what_their_plain_matrix_gives(relevance, moved):
    random = np.random.default_rng(2)
    pictures = random.integers(0, 256, (3, 8, 7, 9), dtype=np.uint8)
    first, second, target = map(LocalPatterns().rows, pictures)
    source = Rows.stack([first, second]).take(random.permutation(16))
    if moved:
        source = source.map(lambda x: x + np.linspace(0, 1, x.shape[1]))
    data = Labeled(source, np.arange(16) % 3, ("a", "b", "c"))
    plain = replace(data, rows=Rows.of(source[:].reshape(16, *source.shape)))
    ours, theirs = (Template(relevance=relevance, block=3).fit(each, 0) for each in (data, plain))
    assert (source.folding is None) == moved
    assert_allclose(ours.templates, theirs.templates, rtol=1e-5)
    assert ours.temperature == pytest.approx(theirs.temperature, rel=1e-4)
    gaps = np.abs(target[:][:, None] - theirs.templates)
    assert_allclose(ours.distances(target), gaps @ theirs.relevance, rtol=1e-4)
