"""Each method against its paper's formula, written out with whole matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import eigh, expm, sqrtm
from scipy.spatial.distance import cdist, pdist

from dacli.core.rows import Rows

NARROW_AND_WIDE = pytest.mark.parametrize("width", [24, 150])


def joined(adapted):
    return Rows.stack(adapted.aligned).dense()


def unit(x):
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def assert_same_shape(ours, expected):
    """The same points, but for a rigid motion and a common scale."""
    assert_allclose(*(pdist(x) / pdist(x).mean() for x in (ours, expected)), atol=1e-6)


def principal(x, dim):
    return np.linalg.svd(x - x.mean(axis=0))[2][:dim].T


def gaussian_kernel(x, width):
    return np.exp(-cdist(x, x, "sqeuclidean") / (2 * width**2 * np.median(pdist(x) ** 2)))


def mmd_matrix(y, labels, balance):
    def square(source, target):
        gap = np.append(source / source.sum(), target / -target.sum())
        return np.outer(gap, gap)

    within = sum(square(y == c, labels == c) for c in np.unique(labels))
    total = (1 - balance) * 3 * square(y >= 0, labels >= 0) + balance * within
    return total / np.linalg.norm(total)


def flow_kernel(x, target, dim):
    """Integrate the projector along the geodesic, by Gauss-Legendre quadrature."""
    start, end = principal(x, dim), principal(target, dim)
    slope = (end - start @ start.T @ end) @ np.linalg.inv(start.T @ end)
    left, tangents, right = np.linalg.svd(slope, full_matrices=False)
    velocity = (left * np.arctan(tangents)) @ right @ start.T
    nodes, weights = np.polynomial.legendre.leggauss(10)
    bases = [expm((node + 1) / 2 * (velocity - velocity.T)) @ start for node in nodes]
    return sum(weight / 2 * basis @ basis.T for weight, basis in zip(weights, bases, strict=True))


@NARROW_AND_WIDE
@pytest.mark.parametrize("name", ["coral", "ot-linear"])
def test_moment_matching(draw, adapt, name, width):
    x, y, target = draw(width)
    ridge = 0.3 * np.mean([x.var(axis=0), target.var(axis=0)]) * np.eye(width)
    root, goal = sqrtm(np.cov(x.T, bias=True) + ridge), np.cov(target.T, bias=True) + ridge
    end = sqrtm(goal) if name == "coral" else sqrtm(root @ goal @ root) @ np.linalg.inv(root)
    expected = (x - x.mean(axis=0)) @ np.linalg.inv(root) @ end + target.mean(axis=0)
    assert_allclose(adapt(name, x, y, target, reg=0.3).aligned[0].dense(), expected, atol=1e-8)


@NARROW_AND_WIDE
def test_subspace_alignment(draw, adapt, width):
    x, y, target = draw(width)
    start, end = principal(x, 6), principal(target, 6)
    expected = (x - x.mean(axis=0)) @ start @ start.T @ end, (target - target.mean(axis=0)) @ end
    assert_allclose(pdist(joined(adapt("sa", x, y, target, dim=6))), pdist(np.vstack(expected)))


@pytest.mark.parametrize(("width", "dim"), [(24, 6), (150, 6), (8, 6), (6, 6)])
def test_geodesic_flow_even_where_the_subspaces_overlap(draw, adapt, width, dim):
    x, y, target = draw(width)
    expected = pdist(np.vstack([x, target]), "mahalanobis", VI=flow_kernel(x, target, dim))
    assert_allclose(pdist(joined(adapt("gfk", x, y, target, dim=dim))), expected, atol=1e-6)


@NARROW_AND_WIDE
@pytest.mark.parametrize("kernel", ["none", "linear", "rbf"])
@pytest.mark.parametrize(("name", "more", "rounds"), [("tca", {}, 1), ("jda", {"rounds": 3}, 3)])
def test_components(draw, adapt, name, more, rounds, kernel, width):
    x, y, target = draw(width)
    rows = unit(np.vstack([x, target]))
    k = {"none": rows, "linear": rows @ rows.T, "rbf": gaussian_kernel(rows, 0.7)}[kernel]
    centred, mmd = k - k.mean(axis=0), mmd_matrix(y, np.zeros(len(target), int), 0)
    for _ in range(rounds):
        _, axes = eigh(centred.T @ centred, k.T @ mmd @ k + 0.2 * np.eye(k.shape[1]))
        expected = unit(k @ unit(axes.T[-5:]).T)
        mmd = mmd_matrix(y, y[cdist(expected[len(x) :], expected[: len(x)]).argmin(axis=1)], 0.5)
    adapted = adapt(name, x, y, target, dim=5, reg=0.2, kernel=kernel, **more)
    assert_same_shape(joined(adapted), expected)
    source, moved = (part.dense() for part in adapted.aligned)
    assert source.var(axis=0).sum() == pytest.approx(x.var(axis=0).sum())
    labels = y[cdist(moved, source).argmin(axis=1)]
    assert_allclose(adapted.model.probabilities(Rows.of(target)), np.eye(3)[labels])


@NARROW_AND_WIDE
def test_meda(draw, adapt, width):
    x, y, target = draw(width)
    values, vectors = eigh(flow_kernel(x, target, 6))
    z = unit(np.vstack([x, target]) @ vectors * np.sqrt(values.clip(0)))
    k, identity = gaussian_kernel(z, 0.7), np.eye(len(z))
    linked = (-k + 2 * identity).argsort(axis=1).argsort(axis=1) < 10
    links = k * (linked | linked.T)
    laplacian = identity - links / np.sqrt(np.outer(links.sum(axis=0), links.sum(axis=0)))
    known = np.diag(np.arange(len(z)) < len(x)).astype(float)
    labels = y[cdist(z[len(x) :], z[: len(x)]).argmin(axis=1)]
    for _ in range(3):
        system = (known + 10 * mmd_matrix(y, labels, 0.7) + laplacian) @ k + 0.1 * identity
        scores = k @ np.linalg.solve(system, known[:, : len(x)] @ np.eye(3)[y])
        labels = scores[len(x) :].argmax(axis=1)
    adapted = adapt("meda", x, y, target, dim=6, width=0.7, balance=0.7, rounds=3)
    assert_allclose(joined(adapted), scores, atol=1e-5)
