"""Measure adversarial alignment on public data, and its spread over seeds.

    python experiments/adversarial.py DATA [GROUP...]

DATA is as for defaults.py, and a GROUP is the start of a group's name. "Spread" is the standard
deviation of a task's target accuracy over five seeds; figures are means over the group's tasks.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from defaults import read, show, task_groups

from dacli.evaluation.scores import score
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.methods.alignment.adversarial import Adversarial
from dacli.methods.none import NoAdaptation
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.samples import write_sample_set

SEEDS = range(5)
HEADER = ("source only", "unaligned network", "adversarial", "spread")


def measure(kind, source, target):
    def accuracy(method, seed=0):
        defaults = {"classifier": None, "parameters": {}, "normalize": None}
        settings = ModelSettings.chosen(defaults, kind, seed)
        featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
        sources = {source.name: (source.samples, source.labels)}
        solution = solve(sources, target.samples, settings, method, featurize)
        predictions = solution.adapted.probabilities.argmax(axis=1)
        return score(target.labels, predictions, solution.classes).accuracy

    adapted = [accuracy(Adversarial(), seed) for seed in SEEDS]
    plain = accuracy(NoAdaptation()), accuracy(Adversarial(strength=0))
    return *plain, np.mean(adapted), np.std(adapted, ddof=1)


def main(data, *names):
    with tempfile.TemporaryDirectory() as folder:
        write_sample_set("moons", Path(folder))
        moons = {domain.name: domain for domain in read(Path(folder))}
    groups = {"moons": ("table", [(moons["source"], moons["target"])]), **task_groups(Path(data))}
    show(HEADER, {name: groups[name] for name in groups if name.startswith(names or "")}, measure)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
