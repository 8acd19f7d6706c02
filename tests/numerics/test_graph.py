import numpy as np
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import laplacian
from sklearn.neighbors import kneighbors_graph

from dacli.numerics.graph import normalised_adjacency, other_neighbours


def test_the_graph_is_scikit_learns_with_scipys_normalisation():
    points = np.random.default_rng(0).normal(size=(60, 3))
    listed = kneighbors_graph(points, 5).toarray()
    expected = np.eye(60) - laplacian(np.maximum(listed, listed.T), normed=True)
    found = normalised_adjacency(other_neighbours(points, 5), np.ones((60, 5)))
    assert_allclose(found.toarray(), expected, atol=1e-12)


def test_no_point_is_its_own_neighbour_among_copies():
    assert (other_neighbours(np.ones((9, 2)), 3) != np.arange(9)[:, None]).all()
    assert other_neighbours(np.ones((1, 2)), 3).shape == (1, 0)
