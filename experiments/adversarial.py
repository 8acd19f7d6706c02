"""Measure adversarial alignment on public data, and its spread over seeds.

    python experiments/adversarial.py DATA [GROUP...]

A GROUP is the start of a group's name. "Spread" is the standard
deviation of a task's target accuracy over five seeds; figures are means over the group's tasks.
"""

import sys
from pathlib import Path

import numpy as np
from public_data import accuracies, sample_tasks, show, task_groups

HEADER = ("source only", "unaligned network", "adversarial", "spread")


def measure(*task):
    plain = accuracies(*task, [("adversarial", {"strength": 0})])
    adapted = [accuracies(*task, [("adversarial", {})], seed=seed)[1] for seed in range(5)]
    return *plain, np.mean(adapted), np.std(adapted, ddof=1)


def main(data, *names):
    groups = {"moons": ("table", sample_tasks("moons")[:1]), **task_groups(Path(data))}
    show(HEADER, {name: groups[name] for name in groups if name.startswith(names or "")}, measure)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 1 else sys.exit(__doc__)
