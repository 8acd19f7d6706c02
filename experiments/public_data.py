"""The tasks that the experiments share. DATA holds the sets that the cards in data/ describe."""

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

ILL = {"label": "last", "relabel": tuple((grade, "1") for grade in "234")}
GOOD = {
    "label": "quality",
    "relabel": tuple((str(grade), "good" if grade > 5 else "poor") for grade in range(3, 10)),
}


def read(*paths, **options):
    return read_dataset(survey(list(map(Input, paths)), ReadOptions(**options))).domains


def all_pairs(*paths, **options):
    return [([source], target) for source, target in permutations(read(*paths, **options), 2)]


def sample_tasks(name, source="source.csv", target="target.csv"):
    """Return the task of a sample set, for three seeds."""
    tasks = []
    for seed in range(3):
        with tempfile.TemporaryDirectory() as folder:
            write_sample_set(name, Path(folder), seed=seed)
            first, second = read(Path(folder, source), Path(folder, target))
            tasks.append(([first], second))
    return tasks


def task_groups(data):
    """Return each group's kind of features and its (sources, target) tasks."""
    cleveland, *hospitals = read(data / "heart_disease", **ILL)
    pacs, donuts = all_pairs(data / "pacs"), sample_tasks("donuts", "sketch", "painting")
    return {
        "Office-Caltech SURF": ("table", all_pairs(data / "office_caltech_surf")),
        "Office GoogleNet": ("table", all_pairs(data / "office_caltech_googlenet")),
        "digits": ("table", all_pairs(data / "usps_mnist/USPS_vs_MNIST.mat")),
        "reviews": ("table", all_pairs(data / "amazon_reviews")),
        "gas": ("table", all_pairs(data / "gas_drift")),
        "heart": ("table", [([cleveland], other) for other in hospitals]),
        "wine": ("table", all_pairs(data / "wine_quality", **GOOD)),
        "PACS, LBP": ("lbp", pacs),
        "PACS, pixels": ("pixels", pacs),
        "rendered donuts, LBP": ("lbp", donuts),
        "rendered donuts, pixels": ("pixels", donuts),
    }


def accuracies(kind, sources, target, methods, normalize=None, seed=0):
    """Return the target accuracy without adaptation, then with each (method, parameters)."""
    choice = {"classifier": None, "parameters": {}, "normalize": normalize}
    settings = ModelSettings.chosen(choice, kind, seed)
    featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
    named = {source.name: (source.samples, source.labels) for source in sources}
    figures, source_fit = [], None
    for call in (("none", {}), *methods):
        method = build_method(*call)
        solution = solve(named, target.samples, settings, method, featurize, source_fit)
        source_fit = source_fit or solution.predictor
        predictions = solution.adapted.probabilities.argmax(axis=1)
        figures.append(score(target.labels, predictions, solution.classes).accuracy)
    return figures


def show(header, groups, measure):
    """Print the mean of `measure(kind, sources, target)` over each group's tasks."""
    figures = {
        f"{name} ({len(tasks)})": np.mean([measure(kind, *task) for task in tasks], axis=0)
        for name, (kind, tasks) in groups.items()
    }
    figures["mean of the groups"] = np.mean(list(figures.values()), axis=0)
    rows = [[name, *(f"{value:.1f}" for value in row)] for name, row in figures.items()]
    print(Table(["group (tasks)", *header], rows, "l" + "r" * len(header)).markdown(), end="\n\n")
