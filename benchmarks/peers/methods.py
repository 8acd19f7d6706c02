"""Adaptation with skada and POT, from arrays through logistic regression to labels."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

C, DIM, REG = 0.1, 30, 0.1
REWEIGHTERS = {
    "label-shift": "MMDTarSReweight",
    "importance": "DiscriminatorReweight",
    "kmm": "KMMReweight",
    "ulsif": "KLIEPReweight",
}
SIX = {
    "CORAL": {},
    "SubspaceAlignment": {"n_components": DIM},
    "TransferComponentAnalysis": {"n_components": DIM},
    "EntropicOTMapping": {"reg_e": 0.1, "norm": "median"},
    "LinearOTMapping": {},
    "KMMReweight": {},
}


def labels(name, x, y, target):
    x, target = (part.astype(np.float32, copy=False) for part in (x, target))
    if name in REWEIGHTERS:
        return _reweighted(name, x, y, target)
    moved, target = _aligned(name, x, target)
    if name.startswith("tca"):
        # As dacli does, so that the classifier's penalty means the same.
        center, factor = moved.mean(axis=0), np.sqrt(x.var(axis=0).sum() / moved.var(axis=0).sum())
        moved, target = (moved - center) * factor, (target - center) * factor
    return LogisticRegression(C=C).fit(moved, y).predict(target)


def six_methods(x, y, target):
    """Return the labels of each of the methods that one would try in place of `auto`."""
    import skada

    given = stacked(x, y, target)
    given["X"] = scale(given["X"])
    answers = []
    for name, settings in SIX.items():
        classifier = LogisticRegression(C=C).set_fit_request(sample_weight=True)
        model = getattr(skada, name)(classifier, **settings).fit(**given)
        answers.append(model.predict(given["X"][len(x) :]))
    return np.array(answers)


def stacked(x, y, target):
    """Return the arguments of a skada estimator's `fit`."""
    return {
        "X": np.vstack([x, target]),
        "y": np.append(y, np.full(len(target), -1)),
        "sample_domain": np.repeat([1, -2], [len(x), len(target)]),
    }


def _aligned(name, x, target):
    if name == "ot-linear":
        from ot.da import LinearTransport

        return LinearTransport(reg=REG).fit(Xs=x, Xt=target).transform(Xs=x), target

    import skada

    if name == "coral":
        adapter = skada.CORALAdapter(reg=REG / (1 + REG))
    elif name == "sa":
        adapter = skada.SubspaceAlignmentAdapter(DIM, random_state=0)
    else:
        adapter = skada.TransferComponentAnalysisAdapter(name.removeprefix("tca "), DIM, mu=1e-12)
    return np.split(adapter.fit_transform(**stacked(x, np.zeros(len(x)), target)), [len(x)])


def _reweighted(name, x, y, target):
    import skada

    classifier = LogisticRegression(C=C).set_fit_request(sample_weight=True)
    kernel = {} if name == "importance" else {"gamma": 0.5 / x.shape[1]}
    model = getattr(skada, REWEIGHTERS[name])(classifier, **kernel)
    return model.fit(**stacked(x, y, target)).predict(target)
