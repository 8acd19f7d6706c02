"""Time `dacli embed` beside a plain script that gives the same features.

    python benchmarks/embed.py PICTURES [MODEL...]

PICTURES holds DOMAIN/LABEL/FILE. Each figure is the best of several fresh processes on the CPU,
start-up and storing included. The models are downloaded beforehand.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from commands import DACLI, PEERS

from dacli.features.embedding.models import find_model
from dacli.report.tables import Table

MODELS = ("hog", "timm/resnet18.a1_in1k", "facebook/dinov2-small")


def seconds(*command):
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), capture_output=True, check=True)
    return time.perf_counter() - started


def compare(model, pictures, work, repeats):
    find_model(model)
    command = [*DACLI, "embed", "--model", model, "--device", "cpu", "-w", work]
    ours, theirs = [], []
    for _ in range(repeats):
        shutil.rmtree(work / "features", ignore_errors=True)
        ours.append(seconds(*command))
        theirs.append(seconds(sys.executable, PEERS / "embed.py", model, pictures, work / "peer"))
    with np.load(next(work.glob("features/embed-*"))) as stored:
        features = np.concatenate([stored[f"X{n}"] for n in range(len(stored["domains"]))])
    expected = np.load(work / "peer.npy")
    difference = np.abs(features - expected).max() / np.abs(expected).max()
    if difference > 1e-4:
        sys.exit(f"{model}: the features differ by {difference:.1e} of the largest")
    figures = min(ours), min(theirs), min(theirs) / min(ours), seconds(*command)
    return [model, *(f"{figure:.2f}" for figure in figures), f"{difference:.0e}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pictures")
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    # An installed package comes with its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as work:
        seconds(*DACLI, "preprocess", given.pictures, "-w", work)
        rows = [compare(model, given.pictures, Path(work), given.repeats) for model in given.models]
    header = ["model", "dacli (s)", "script (s)", "ratio", "dacli again (s)", "difference"]
    print(Table(header, rows, "lrrrrr").markdown())


if __name__ == "__main__":
    main()
