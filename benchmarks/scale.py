"""Time and peak memory of every method with its defaults, on a long and on a wide task.

    python benchmarks/scale.py [METHOD...]

Each run is a fresh process, with the default classifier and normalisation; the figures include its
data. The wide task is the LBP features of rendered donuts.
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.ingest import Input, ReadOptions, read_dataset, survey
from dacli.methods import METHODS
from dacli.pipeline.settings import ModelSettings
from dacli.pipeline.solve import solve
from dacli.report.tables import Table
from dacli.samples import write_sample_set

CLASSES = 10


def long_task(_):
    rng = np.random.default_rng(0)
    means, y = rng.normal(0, 0.2, (CLASSES, 256)), rng.integers(CLASSES, size=(2, 20_000))
    source, target = means[y] + rng.normal(size=(*y.shape, 256))
    return "table", (source, y[0].astype("U1")), 1.1 * target + rng.normal(0, 0.3, 256)


def wide_task(folder):
    inputs = [Input(folder / "sketch"), Input(folder / "painting")]
    source, target = read_dataset(survey(inputs, ReadOptions())).domains
    return "lbp", (source.samples, source.labels), target.samples


def measure(name, make_task, folder):
    kind, source, target = make_task(folder)
    settings = ModelSettings.chosen({"classifier": None, "parameters": {}, "normalize": None}, kind)
    featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
    started = time.perf_counter()
    solve({"source": source}, target, settings, METHODS[name](), featurize)
    seconds = time.perf_counter() - started
    return f"{seconds:.1f}", f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 977:,.0f}"


def main(names):
    rows = []
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, context.Pool(1, maxtasksperchild=1) as pool:
        write_sample_set("donuts", Path(folder), size=300)
        for name in names or METHODS:
            long, wide = (
                pool.apply(measure, (name, task, Path(folder))) for task in (long_task, wide_task)
            )
            rows.append([name, *long, *wide])
    header = ("method", "20,000 x 256 (s)", "MB", "300 x 82,656 (s)", "MB")
    print(Table(header, rows, "lrrrr").markdown())


if __name__ == "__main__":
    main(sys.argv[1:])
