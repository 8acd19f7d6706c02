"""Time `dacli predict PATH --model FILE` beside a pandas script with a saved scikit-learn model.

    python benchmarks/predict.py [ROWS...]

Each figure is the best of several fresh processes, from a CSV of 20 columns to a CSV of labels.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from commands import DACLI, PEERS
from embed import seconds
from sklearn.linear_model import LogisticRegression

from dacli.report.tables import Table

CLASSES, WIDTH, TRAINING_ROWS = 3, 20, 2000


def table(count, seed):
    y = np.arange(count) % CLASSES
    x = np.random.default_rng(seed).normal(size=(count, WIDTH)) + np.eye(CLASSES, WIDTH)[y]
    return pd.DataFrame(x.round(4)).add_prefix("x"), y


def prepare():
    x, y = table(TRAINING_ROWS, 0)
    x.assign(label=y).to_csv("source.csv", index=False)
    table(TRAINING_ROWS, 1)[0].to_csv("target.csv", index=False)
    joblib.dump(LogisticRegression(C=0.1, tol=1e-8).fit(x, y), "peer.joblib")
    seconds(*DACLI, "run", "source.csv", "target.csv", "--method", "ot", "--normalize", "none")
    for run in ("source-only", "ot"):
        seconds(*DACLI, "export", f"{run}.npz", "--run", run)


def compare(count, repeats):
    table(count, 2)[0].to_csv("new.csv", index=False)
    predict = [*DACLI, "predict", "new.csv", "--output"]
    commands = [
        [*predict, "ours.csv", "--model", "source-only.npz"],
        [sys.executable, PEERS / "predict.py", "peer.joblib", "new.csv", "theirs.csv"],
        [*predict, "other.csv", "--model", "ot.npz"],
        [*predict, "other.csv", "--run", "ot"],
    ]
    ours, theirs, *others = (min(seconds(*each) for _ in range(repeats)) for each in commands)
    difference = (pd.read_csv("ours.csv") - pd.read_csv("theirs.csv")).filter(like="p_").abs()
    if difference.max(axis=None) > 0.01:
        sys.exit(f"the probabilities differ by {difference.max(axis=None):.1e}")
    return [f"{count:,}", *(f"{figure:.2f}" for figure in (ours, theirs, theirs / ours, *others))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[10, 300_000])
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    # An installed package comes with its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(Path(folder))
        prepare()
        rows = [compare(count, given.repeats) for count in given.rows]
    header = ["rows", "logistic (s)", "script (s)", "ratio", "stand-in (s)", "with training (s)"]
    print(Table(header, rows, "r" * len(header)).markdown())


if __name__ == "__main__":
    main()
