"""What the tests of `embed` share."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image


def draw_domains(count=6):
    """Write pictures/{a,b}/{x,y}/N.png, colour noise in several sizes, and return the paths."""
    random = np.random.default_rng(0)
    paths = [Path(f"pictures/{d}/{c}/{n:03}.png") for d in "ab" for c in "xy" for n in range(count)]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        shape = (*random.integers(30, 60, size=2), 3)
        Image.fromarray(random.integers(256, size=shape, dtype=np.uint8)).save(path)
    return paths


def stored_features(dacli, *flags):
    """Return the newest features of all domains, read as another tool would."""
    status = dacli("status --format json", *flags).json
    file = next(item["file"] for item in status["items"] if item["kind"] == "features")
    with np.load(Path(status["workdir"], file), allow_pickle=False) as stored:
        return np.concatenate([stored[f"X{n}"] for n in range(len(stored["domains"]))])


def computed(dacli, model, *flags):
    return dacli("embed --format json --model", model, *flags).json["computed"]


def one_line(outcome):
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    return outcome.err


def loaded_modules(*arguments):
    call = [sys.executable, "-X", "importtime", "-m", "dacli", *map(str, arguments)]
    log = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def assert_same_predictions(rows, expected):
    """Compare the rows of `predict`; a stand-in repeats probabilities to about three digits."""
    assert [(r["id"], r["label"]) for r in rows] == [(r["id"], r["label"]) for r in expected]
    numbers = (np.array([list(r.values())[2:] for r in each], float) for each in (rows, expected))
    np.testing.assert_allclose(*numbers, atol=1e-3)
