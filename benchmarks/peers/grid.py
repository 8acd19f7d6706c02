"""A grid as a plain skada loop: grid.py METHODS FILE... prints the mean accuracy over all pairs."""

import sys
import warnings
from itertools import permutations

import numpy as np
import skada
from sklearn.linear_model import LogisticRegression

from benchmarks.peers.methods import stacked
from benchmarks.problems import read_surf

MODELS = {
    "none": lambda model: model,
    "coral": lambda model: skada.CORAL(model, reg=0.5),
    "sa": lambda model: skada.SubspaceAlignment(model, 50, random_state=0),
    "importance": lambda model: skada.DiscriminatorReweight(model),
    "ot": lambda model: skada.OTLabelProp(model),
    "ot-map": lambda model: skada.OTMapping(model),
    "ot-linear": lambda model: skada.LinearOTMapping(model),
}


def accuracy(method, source, target):
    (x, y), (new, truth) = source, target
    classifier = LogisticRegression(C=0.1).set_fit_request(sample_weight=True)
    model = MODELS[method](classifier)
    if method == "none":
        model.fit(x, y)
    else:
        model.fit(**stacked(x, y, new))
    return 100 * np.mean(model.predict(new) == truth)


warnings.simplefilter("ignore")
methods, pairs = sys.argv[1].split(","), list(permutations(map(read_surf, sys.argv[2:]), 2))
print(np.mean([accuracy(method, *pair) for method in methods for pair in pairs]))
