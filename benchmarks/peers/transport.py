"""POT's and skada's transport methods, from arrays to the target's class probabilities."""

import numpy as np
import ot
from sklearn.linear_model import LogisticRegression

from benchmarks.peers.methods import C, stacked

TOL = 1e-4


def probabilities(name, rounds, eps, scale, dtype, x, y, target):
    """`eps` and `scale` are dacli's regularisation and unit of cost, as squared distances."""
    classifier, count = LogisticRegression(C=C), len(target)
    x, target = x.astype(dtype, copy=False), target.astype(dtype, copy=False)
    if name == "jdot":
        from skada import JDOTClassifier

        # At scikit-learn's default tolerance, its errors move rows between the exact plans.
        model = JDOTClassifier(classifier.set_params(tol=1e-6), n_iter_max=rounds)
        model.fit(**stacked(x, y, target))
        return model.predict_proba(target)

    if name == "ot-unbalanced":
        transport = ot.da.UnbalancedSinkhornTransport(eps, (scale, np.inf), max_iter=1000, tol=TOL)
        plan = transport.fit(Xs=x, Xt=target).coupling_
        return count * plan.T @ np.eye(y.max() + 1, dtype=plan.dtype)[y]
    tol = TOL / count**0.5  # POT bounds the L2 error.
    if name == "ot-map":
        # The default map for new samples would force the much slower logarithmic solver.
        transport = ot.da.SinkhornTransport(eps, "sinkhorn", tol=tol, out_of_sample_map="ferradans")
    else:
        transport = ot.da.SinkhornLpl1Transport(eps, scale / count**0.5, rounds, tol=tol)
    moved = transport.fit(Xs=x, ys=y, Xt=target).transform(Xs=x)
    return classifier.fit(moved, y).predict_proba(target)
