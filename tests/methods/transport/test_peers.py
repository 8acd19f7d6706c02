"""The same answers as POT and skada, with our additions switched off."""

import numpy as np
import ot
import pytest
import sklearn
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression

from dacli.classifiers import CLASSIFIERS
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from dacli.numerics.transport import solver_for
from tests.problems import blobs, labeled

(X, Y), (TARGET, _) = blobs(0, spread=2.5), blobs(1, 60, shift=1, spread=2.5)
MEAN_COST = ot.dist(X, TARGET).mean()
SCALE = solver_for(X, TARGET, None, 1e-4).length ** 2


def adapted(name, **parameters):
    task = Task((labeled(X, Y),), Rows.of(TARGET), CLASSIFIERS["logistic"](), 0)
    return METHODS[name](tol=1e-10, **parameters).adapt(task)


def logistic():
    return LogisticRegression(C=0.1, tol=1e-10, max_iter=10_000)


def assert_same_mapping(ours, transport):
    moved = transport.fit(Xs=X, ys=Y, Xt=TARGET).transform(Xs=X)
    assert_allclose(ours.aligned[0].dense(), moved, atol=1e-5)
    assert_allclose(ours.probabilities, logistic().fit(moved, Y).predict_proba(TARGET), atol=5e-3)
    cost = (transport.coupling_ * ot.dist(X, TARGET)).sum()
    assert ours.details["distance"] ** 2 == pytest.approx(cost, rel=1e-6)


@pytest.mark.parametrize("reg", [0, 0.05])
def test_ot_map(reg):
    theirs = ot.da.SinkhornTransport(reg * MEAN_COST, tol=1e-12) if reg else ot.da.EMDTransport()
    assert_same_mapping(adapted("ot-map", reg=reg, spread=0), theirs)


def test_ot_class():
    # POT's penalty is on masses, which are 60 times smaller than shares, and adds 0.001 to them.
    ours = adapted("ot-class", reg=0.15, eta=1, smoothing=0.06, spread=0)
    theirs = ot.da.SinkhornLpl1Transport(
        0.15 * MEAN_COST, SCALE / np.sqrt(60), max_inner_iter=10_000, tol=1e-12
    )
    assert_same_mapping(ours, theirs)


def test_ot_unbalanced():
    ours = adapted("ot-unbalanced", reg=0.05, rho=0.5, alpha=0, translation="none", neighbours=0)
    theirs = ot.da.UnbalancedSinkhornTransport(
        0.05 * MEAN_COST, (0.5 * SCALE, np.inf), max_iter=10_000, tol=1e-12
    )
    plan = theirs.fit(Xs=X, Xt=TARGET).coupling_
    assert_allclose(ours.probabilities, 60 * plan.T @ np.eye(3)[Y], atol=1e-6)
    assert_allclose(ours.weights, 90 * plan.sum(axis=1), atol=1e-6)


@pytest.mark.filterwarnings("ignore:Maximum number of iterations")
def test_jdot():
    with sklearn.config_context():  # Importing skada changes the configuration.
        from skada import JDOTClassifier

        theirs = JDOTClassifier(logistic(), alpha=0.5, n_iter_max=10, tol=0)
        theirs.fit(
            np.vstack([X, TARGET]),
            np.append(Y, np.full(60, -1)),
            sample_domain=np.repeat([1, -2], [90, 60]),
        )
        expected = theirs.predict_proba(TARGET)
    # skada weighs the loss against the mean cost.
    ours = adapted("jdot", reg=0, alpha=MEAN_COST / SCALE)
    assert_allclose(ours.probabilities, expected, atol=5e-3)
    assert np.abs(adapted("jdot", reg=0, alpha=0).probabilities - expected).max() > 0.05
