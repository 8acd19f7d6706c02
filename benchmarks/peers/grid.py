"""A grid as a plain skada loop: grid.py METHODS SEEDS FILE... prints the mean accuracy."""

import sys
import warnings
from itertools import permutations, product

import numpy as np
import skada
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression

from benchmarks.peers.methods import stacked
from benchmarks.problems import read_surf

MODELS = {
    "none": lambda model: model,
    "coral": lambda model: skada.CORAL(model, reg=0.5),
    "sa": lambda model: skada.SubspaceAlignment(model, 50),
    "tca": lambda model: skada.TransferComponentAnalysis(model, "linear", 30),
    "importance": lambda model: skada.DiscriminatorReweight(model),
    "kmm": lambda model: skada.KMMReweight(model),
    "ot": lambda model: skada.OTLabelProp(model),
    "ot-map": lambda model: skada.OTMapping(model),
    "ot-class": lambda model: skada.ClassRegularizerOTMapping(model, reg_e=80, tol=1e-4),
    "ot-linear": lambda model: skada.LinearOTMapping(model),
    "jdot": lambda model: skada.JDOTClassifier(model, n_iter_max=3),
}


def accuracy(method, seed, source, target):
    warnings.simplefilter("ignore")
    np.random.seed(seed)  # noqa: NPY002 (skada draws from the global generator)
    (x, y), (new, truth) = source, target
    classifier = LogisticRegression(C=0.1).set_fit_request(sample_weight=True)
    model = MODELS[method](classifier)
    if method == "none":
        model.fit(x, y)
    else:
        model.fit(**stacked(x, y, new))
    return 100 * np.mean(model.predict(new) == truth)


methods, seeds, *files = sys.argv[1:]
cells = product(methods.split(","), range(int(seeds)), permutations(map(read_surf, files), 2))
# A process on each core, each with one BLAS thread, is much faster than BLAS on all cores.
jobs = (delayed(accuracy)(method, seed, *pair) for method, seed, pair in cells)
print(np.mean(Parallel(n_jobs=-1)(jobs)))
