"""Measure CIP, DIP and CIRM beside the source model, all with their defaults.

    python experiments/causal_methods.py DATA [GROUP...]

DATA holds the public data sets that the cards in data/ describe. Each domain is the target in
turn, with all others as its sources; each figure is the mean target accuracy.
"""

import sys
from pathlib import Path

import numpy as np
from defaults import read

from dacli.evaluation.scores import score
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve
from dacli.report.tables import Table

ILL = tuple((grade, "1") for grade in "234")
GOOD = tuple((str(grade), "good" if grade > 5 else "poor") for grade in range(3, 10))
GROUPS = {
    "office_caltech_surf": {},
    "office_caltech_googlenet": {},
    "amazon_reviews": {},
    "heart_disease": {"label": "last", "relabel": ILL},
    "wine_quality": {"label": "quality", "relabel": GOOD},
    "gas_drift": {},
    "pacs": {},
}
METHODS = {
    "source only": ("none", {}),
    "least squares": ("cip", {"penalty": 0}),
    "cip": ("cip", {}),
    "dip": ("dip", {}),
    "cirm": ("cirm", {}),
    "dip, weighted": ("dip", {"sources": "weighted"}),
    "cirm, weighted": ("cirm", {"sources": "weighted"}),
}


def accuracy(domains, target, method):
    kind = "lbp" if target.samples.ndim > 2 else "table"
    settings = ModelSettings.chosen({"classifier": None, "parameters": {}, "normalize": None}, kind)
    featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
    sources = {each.name: (each.samples, each.labels) for each in domains if each is not target}
    solution = solve(sources, target.samples, settings, method, featurize)
    predictions = solution.adapted.probabilities.argmax(axis=1)
    return score(target.labels, predictions, solution.classes).accuracy


def main(data, *groups):
    methods = [build_method(*call) for call in METHODS.values()]
    rows = []
    for group in groups or GROUPS:
        domains = read(Path(data, group), **GROUPS[group])
        figures = [[accuracy(domains, target, each) for each in methods] for target in domains]
        rows.append([f"{group} ({len(domains)})", *(f"{x:.1f}" for x in np.mean(figures, axis=0))])
    print(Table(["data (domains)", *METHODS], rows, "l" + "r" * len(METHODS)).markdown())


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
