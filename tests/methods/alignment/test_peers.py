"""The same answers as skada and POT."""

import numpy as np
import ot
import pytest
import sklearn
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from dacli.core.rows import Rows


@pytest.fixture
def with_skada():
    """Return the rows of both domains after one of skada's adapters."""
    # Importing skada turns on scikit-learn's metadata routing for the whole process.
    with sklearn.config_context(enable_metadata_routing=True):
        import skada

        def transform(name, x, target, **parameters):
            domains = np.repeat([1, -2], [len(x), len(target)])
            adapter = getattr(skada, f"{name}Adapter")(**parameters)
            return adapter.fit_transform(np.vstack([x, target]), sample_domain=domains)

        yield transform


def joined(adapted):
    return Rows.stack(adapted.aligned).dense()


@pytest.mark.parametrize("reg", [0, 0.25])
def test_coral(draw, adapt, with_skada, reg):
    x, y, target = draw(8)
    # skada shrinks each covariance to its own mean variance, and centres both domains.
    x, target = x / x.std(axis=0), target / target.std(axis=0)
    theirs = with_skada("CORAL", x, target, reg=reg / (1 + reg)) + target.mean(axis=0)
    assert_allclose(joined(adapt("coral", x, y, target, reg=reg)), theirs, atol=1e-7)


def test_subspace_alignment(draw, adapt, with_skada):
    x, y, target = draw(8)
    theirs = with_skada("SubspaceAlignment", x, target, n_components=4)
    assert_allclose(pdist(joined(adapt("sa", x, y, target, dim=4))), pdist(theirs))


def test_linear_transport(draw, adapt):
    x, y, target = draw(8)
    ridge = 0.3 * np.mean([x.var(axis=0), target.var(axis=0)])
    theirs = ot.da.LinearTransport(reg=ridge).fit(Xs=x, Xt=target).transform(Xs=x)
    assert_allclose(adapt("ot-linear", x, y, target, reg=0.3).aligned[0].dense(), theirs, atol=1e-9)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("mu", [1e-9, 10])
def test_tca(draw, adapt, with_skada, monkeypatch, kernel, mu):
    x, y, target = draw(8)
    rows = np.vstack([x, target])
    rows -= rows.mean(axis=0)
    x, target = np.split(rows, [len(x)])
    # skada's kernel is exp(-distance^2 / features), and it does not scale the MMD matrix.
    width = np.sqrt(8 / 2 / np.median(pdist(rows) ** 2))
    reg = 1 / (mu * (1 / len(x) + 1 / len(target)))
    ours = joined(adapt("tca", x, y, target, dim=4, reg=reg, kernel=kernel, width=width))
    if mu > 1e-9:
        # skada gives `eigh` a matrix that is symmetric only at mu = 0.
        monkeypatch.setattr(np.linalg, "eigh", np.linalg.eig)
    theirs = with_skada(
        "TransferComponentAnalysis", x, target, n_components=4, kernel=kernel, mu=mu
    )
    assert_allclose(*(pdist(z) / pdist(z).mean() for z in (ours, theirs)), atol=1e-5)
