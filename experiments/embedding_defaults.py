"""Measure normalisations of embedded features: source only / ot, over all pairs of domains.

python experiments/embedding_defaults.py PACS [WORKDIR]
"""

import sys
from itertools import permutations
from pathlib import Path

import numpy as np
from public_data import accuracies

from dacli.core.domain import Domain
from dacli.ingest import ReadOptions
from dacli.pipeline.embed import embed
from dacli.pipeline.features import stored_samples
from dacli.pipeline.preprocess import preprocess
from dacli.pipeline.roles import NO_FLAGS
from dacli.report.tables import Table
from dacli.store.workdir import Workdir

MODELS = ("hog", "timm/resnet18.a1_in1k", "facebook/dinov2-small")
NORMALISATIONS = ("none", "l2", "zscore", "safe-zscore", "domain-zscore")


def embedded_domains(work, model):
    embed(work, model, "auto")
    return [
        Domain(
            entry["name"],
            stored_samples(work, entry["samples"]),
            work.read(entry["samples"]).arrays["ids"],
            work.read(entry["labels"]).arrays["labels"],
        )
        for entry in work.index["dataset"]["domains"]
    ]


def even_tasks(domains):
    return list(permutations(domains, 2))


def uneven_tasks(domains):
    """Let each label in turn dominate the target, by keeping a fifth of the other labels."""
    tasks = []
    for source, target in even_tasks(domains):
        for label in np.unique(target.labels):
            kept = (target.labels == label) | (np.arange(len(target.ids)) % 5 == 0)
            arrays = (target.samples[kept], target.ids[kept], target.labels[kept])
            tasks.append((source, Domain(target.name, *arrays)))
    return tasks


def mean_accuracies(tasks, steps):
    methods = [("ot", {})]
    return np.mean([accuracies("table", [s], t, methods, steps) for s, t in tasks], axis=0)


def main(pictures, workdir="dacli-work"):
    with Workdir(Path(workdir)) as work:
        preprocess(work, [pictures], ReadOptions(), NO_FLAGS)
        embedded = [embedded_domains(work, model) for model in MODELS]
    for title, tasks_of in (("even targets", even_tasks), ("uneven targets", uneven_tasks)):
        rows = []
        for steps in NORMALISATIONS:
            figures = [mean_accuracies(tasks_of(domains), steps) for domains in embedded]
            figures.append(np.mean(figures, axis=0))
            rows.append([steps, *(f"{plain:.1f} / {adapted:.1f}" for plain, adapted in figures)])
        print(Table([title, *MODELS, "mean"], rows, "lrrrr").markdown(), end="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
