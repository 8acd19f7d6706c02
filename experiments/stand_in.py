"""Which model should stand in for a method that has none?

    python experiments/stand_in.py DATA [METHOD]

The method labels 70% of a target. Each model is trained on that, and labels the other 30%.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from public_data import sample_tasks, show, task_groups

from dacli.classifiers import CLASSIFIERS
from dacli.core.labels import encode
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.methods.none import NoAdaptation
from dacli.pipeline.labeller import Labeller
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve

RIVALS = {"logistic": {"C": 1}, "knn": {}, "svm": {"C": 10}}
TASKS_PER_GROUP = 3


def measure(kind, sources, target, method):
    order = np.random.default_rng(0).permutation(len(target.ids))
    seen, held = np.split(order, [len(order) * 7 // 10])
    featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
    named = {source.name: (source.samples, source.labels) for source in sources}
    choice = {"classifier": None, "parameters": {}, "normalize": None}
    run = solve(named, target.samples[seen], ModelSettings.chosen(choice, kind), method, featurize)
    probabilities, truth = run.adapted.probabilities, encode(target.labels, run.classes)
    given = probabilities.argmax(axis=1)

    labeller = Labeller(run.classes, {"kind": kind}, run.predictor)
    labeller = labeller.with_stand_in(target.samples[seen], probabilities)
    answers = [labeller.probabilities(target.samples).argmax(axis=1)]
    for name, parameters in RIVALS.items():
        steps = ("safe-zscore",) if kind == "table" else ()
        settings = ModelSettings(CLASSIFIERS[name](**parameters), steps)
        taught = {"run": (target.samples[seen], given.astype(str))}
        rival = solve(taught, target.samples, settings, NoAdaptation(), featurize)
        answers.append(np.array(rival.classes, int)[rival.adapted.probabilities.argmax(axis=1)])
    shares = [
        given == truth[seen],
        *(answer[held] == truth[held] for answer in answers),
        answers[0][seen] == given,
    ]
    return [100 * np.mean(each) for each in shares]


def main(data, method="ot"):
    warnings.simplefilter("ignore")
    groups = task_groups(Path(data)) | {"moons": ("table", sample_tasks("moons"))}
    groups = {
        name: (kind, tasks[:: -(-len(tasks) // TASKS_PER_GROUP)])
        for name, (kind, tasks) in groups.items()
        if kind != "pixels"
    }
    header = ["the run", "stand-in", *RIVALS, "agreement"]
    show(header, groups, lambda *task: measure(*task, build_method(method, {})))


if __name__ == "__main__":
    main(*sys.argv[1:])
