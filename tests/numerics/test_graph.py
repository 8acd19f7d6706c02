import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import laplacian
from sklearn.neighbors import kneighbors_graph

from dacli.numerics.graph import normalised_adjacency, other_neighbours, propagated


def test_the_graph_is_scikit_learns_with_scipys_normalisation():
    points = np.random.default_rng(0).normal(size=(60, 3))
    listed = kneighbors_graph(points, 5).toarray()
    expected = np.eye(60) - laplacian(np.maximum(listed, listed.T), normed=True)
    found = normalised_adjacency(other_neighbours(points, 5), np.ones((60, 5)))
    assert_allclose(found.toarray(), expected, atol=1e-12)


def test_no_point_is_its_own_neighbour_among_copies():
    assert (other_neighbours(np.ones((9, 2)), 3) != np.arange(9)[:, None]).all()
    assert other_neighbours(np.ones((1, 2)), 3).shape == (1, 0)


@pytest.mark.parametrize("share", [0, 0.3, 0.99])
def test_propagation_has_its_closed_form(share):
    rng = np.random.default_rng(0)
    graph = normalised_adjacency(other_neighbours(rng.normal(size=(40, 2)), 4), np.ones((40, 4)))
    values = rng.random((40, 3))
    expected = (1 - share) * np.linalg.solve(np.eye(40) - share * graph.toarray(), values)
    assert_allclose(propagated(graph, values, share), expected, atol=1e-4)
