"""A grid as a plain skada loop: python grid.py METHODS SEEDS FILE... prints JSON.

For each method: its mean accuracy over all pairs of files and all seeds, and its seconds.
"""

import json
import sys
import time
import warnings
from itertools import permutations

import numpy as np
import skada
from scipy.io import loadmat
from sklearn.linear_model import LogisticRegression

MODELS = {
    "none": lambda model, seed: model,
    "coral": lambda model, seed: skada.CORAL(model, reg=0.5),
    "sa": lambda model, seed: skada.SubspaceAlignment(model, 50, random_state=seed),
    "tca": lambda model, seed: skada.TransferComponentAnalysis(model, "linear", 30),
    "importance": lambda model, seed: skada.DiscriminatorReweight(model),
    "kmm": lambda model, seed: skada.KMMReweight(model),
    "ot": lambda model, seed: skada.OTLabelProp(model),
    "ot-map": lambda model, seed: skada.OTMapping(model),
    "ot-class": lambda model, seed: skada.ClassRegularizerOTMapping(model, reg_e=80, tol=1e-4),
    "ot-linear": lambda model, seed: skada.LinearOTMapping(model),
    "jdot": lambda model, seed: skada.JDOTClassifier(model, n_iter_max=3),
}


def read(file):
    stored = loadmat(file)
    x = stored["fts"] / stored["fts"].sum(axis=1, keepdims=True)
    return (x - x.mean(axis=0)) / np.where(x.std(axis=0) > 0, x.std(axis=0), 1), stored["labels"]


def accuracy(method, seed, source, target):
    np.random.seed(seed)  # noqa: NPY002 (skada draws from the global generator)
    (x, y), (new, truth) = source, target
    classifier = LogisticRegression(C=0.1).set_fit_request(sample_weight=True)
    model, y = MODELS[method](classifier, seed), y.ravel().astype(int)
    if method == "none":
        model.fit(x, y)
    else:
        domains = np.repeat([1, -2], [len(x), len(new)])
        model.fit(np.vstack([x, new]), np.append(y, np.full(len(new), -1)), sample_domain=domains)
    return 100 * np.mean(model.predict(new) == truth.ravel())


def main(methods, seeds, *files):
    warnings.simplefilter("ignore")
    pairs, figures = list(permutations(map(read, files), 2)), {}
    for method in methods.split(","):
        started = time.perf_counter()
        scores = [accuracy(method, seed, *pair) for pair in pairs for seed in range(int(seeds))]
        figures[method] = np.mean(scores), time.perf_counter() - started
    print(json.dumps(figures))


main(*sys.argv[1:])
