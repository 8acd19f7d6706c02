"""Measure every method with its defaults, on the public data and on the sample sets.

    python experiments/methods.py DATA [METHOD...]

It prints the accuracy without adaptation, then each method's gain over that in points.
"""

import sys
from pathlib import Path

import numpy as np
from public_data import accuracies, sample_tasks, task_groups

from dacli.methods import METHODS
from dacli.report.tables import Table


def show_gains(groups, names):
    calls = [(name, {}) for name in names]
    means = np.array(
        [
            np.mean([accuracies(kind, *task, calls) for task in tasks], axis=0)
            for kind, tasks in groups.values()
        ]
    ).T
    means = np.column_stack([means, means.mean(axis=1)])
    rows = [["none", *(f"{value:.1f}" for value in means[0])]]
    for name, gains in zip(names, means[1:] - means[0], strict=True):
        rows.append([name, *(f"{gain:+.1f}" for gain in gains)])
    header = ["method", *(f"{name} ({len(tasks)})" for name, (_, tasks) in groups.items()), "mean"]
    print(Table(header, rows, "l" + "r" * (len(header) - 1)).markdown(), end="\n\n", flush=True)


def main(data, *names):
    names = names or [name for name in METHODS if name != "none"]
    drawn = ("label-shift", "covariate-shift", "moons")
    show_gains({name: ("table", sample_tasks(name)) for name in drawn}, names)
    groups = task_groups(Path(data))
    show_gains({name: group for name, group in groups.items() if group[0] != "pixels"}, names)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
