"""Measure the default normalisation and the default `reg` against their alternatives.

    python experiments/defaults.py DATA

DATA holds the public data sets that the cards in data/ describe. Each figure is the mean target
accuracy over a group's tasks.
"""

import sys
import tempfile
from itertools import permutations
from pathlib import Path

import numpy as np

from dacli.evaluation.scores import score
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.ingest import Input, ReadOptions, read_dataset, survey
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve
from dacli.report.tables import Table
from dacli.samples import write_sample_set

NORMALISATIONS = ("none", "zscore", "safe-zscore")
REGS = ("0", "0.005", "0.01", "0.02", "0.05", "0.1", "auto")


def read(*paths, **options):
    return read_dataset(survey(list(map(Input, paths)), ReadOptions(**options))).domains


def all_pairs(*paths, **options):
    return list(permutations(read(*paths, **options), 2))


def task_groups(data):
    """Return each group's kind of features and its (source, target) pairs."""
    ill = tuple((grade, "1") for grade in "234")
    quality = tuple((str(grade), "good" if grade > 5 else "poor") for grade in range(3, 10))
    cleveland, *hospitals = read(data / "heart_disease", label="last", relabel=ill)
    wines = sorted(data.glob("wine_quality/*.csv"))
    pacs = all_pairs(data / "pacs")
    donuts = []
    for seed in range(3):
        with tempfile.TemporaryDirectory() as folder:
            write_sample_set("donuts", Path(folder), seed=seed)
            donuts.append(read(Path(folder, "sketch"), Path(folder, "painting")))
    return {
        "Office-Caltech SURF": ("table", all_pairs(data / "office_caltech_surf")),
        "Office GoogleNet": ("table", all_pairs(data / "office_caltech_googlenet")),
        "digits": ("table", all_pairs(data / "usps_mnist/USPS_vs_MNIST.mat")),
        "reviews": ("table", all_pairs(data / "amazon_reviews")),
        "gas": ("table", all_pairs(data / "gas_drift")),
        "heart": ("table", [(cleveland, other) for other in hospitals]),
        "wine": ("table", all_pairs(*wines, label="quality", relabel=quality)),
        "PACS, LBP": ("lbp", pacs),
        "PACS, pixels": ("pixels", pacs),
        "rendered donuts, LBP": ("lbp", donuts),
        "rendered donuts, pixels": ("pixels", donuts),
    }


def accuracies(kind, source, target, methods, normalize=None):
    choice = {"classifier": None, "parameters": {}, "normalize": normalize}
    settings = ModelSettings.chosen(choice, kind)
    featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
    sources, source_fit = {source.name: (source.samples, source.labels)}, None
    for method in (build_method("none", {}), *methods):
        solution = solve(sources, target.samples, settings, method, featurize, source_fit)
        source_fit = source_fit or solution.predictor
        predictions = solution.adapted.probabilities.argmax(axis=1)
        yield score(target.labels, predictions, solution.classes).accuracy


def show(header, groups, measure):
    figures = {
        f"{name} ({len(tasks)})": np.mean([measure(kind, *task) for task in tasks], axis=0)
        for name, (kind, tasks) in groups.items()
    }
    figures["mean of the groups"] = np.mean(list(figures.values()), axis=0)
    rows = [[name, *(f"{value:.1f}" for value in row)] for name, row in figures.items()]
    print(Table(["group (tasks)", *header], rows, "l" + "r" * len(header)).markdown(), end="\n\n")


def main(data):
    groups = task_groups(data)
    show(
        NORMALISATIONS,
        {name: group for name, group in groups.items() if group[0] == "table"},
        lambda *task: [next(accuracies(*task, [], steps)) for steps in NORMALISATIONS],
    )
    methods = [build_method("ot", {"reg": reg}) for reg in REGS]
    show(("source only", *REGS), groups, lambda *task: list(accuracies(*task, methods)))


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
