"""Time one method on four sources and a target, and report the process's peak memory.

    python benchmarks/causal.py METHOD SAMPLES FEATURES|lbp

The sources have SAMPLES rows together, and the target as many.
"""

import resource
import sys
import time

import numpy as np

from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve

CLASSES, SOURCES = 10, 4


def main(method, samples, features):
    random = np.random.default_rng(0)
    kind = "lbp" if features == "lbp" else "table"

    def domain(count):
        y = random.integers(CLASSES, size=count)
        if kind == "lbp":
            return random.integers(256, size=(count, 84, 128), dtype=np.uint8), y.astype(str)
        width = int(features)
        means = np.random.default_rng(1).normal(0, np.sqrt(5 / width), (CLASSES, width))
        return random.normal(means[y] + random.normal(0, 0.1, width)), y.astype(str)

    sources = {str(number): domain(int(samples) // SOURCES) for number in range(SOURCES)}
    target, _ = domain(int(samples))
    settings = ModelSettings.chosen({"classifier": None, "parameters": {}, "normalize": None}, kind)
    featurize = LocalPatterns().rows if kind == "lbp" else plain_rows
    started = time.perf_counter()
    solve(sources, target, settings, build_method(method, {}), featurize)
    seconds = time.perf_counter() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{method} {samples} x {features}: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
